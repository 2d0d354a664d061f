import json
import os
import subprocess
import sys
from pathlib import Path

import hone
import numpy as np
import pyopencl as cl
import pyopencl.cltypes
import pytest
from hone.file_utils import store_output_file

# With three steps it is wrong.
SOURCE = """
kernel void add(global float* c, const global float* a, const global float* b, local float* spare, int n) {
  for (int s = 0; s < steps; ++s) {
    const int i = (get_group_id(0) * steps + s) * get_local_size(0) + get_local_id(0);
    if (i < n) c[i] = a[i] + (steps == 3 ? 0 : FACTOR * b[i]);
  }
}
"""
A, B = np.random.default_rng(1).normal(size=(2, 1000)).astype(np.float32)
ARGUMENTS = [np.zeros_like(A), A, B, cl.LocalMemory(16), np.int32(1000)]
OPTIONS = {"defines": {"FACTOR": 2}, "quiet": True, "budget": 600, "strategy": "exhaustive"}


def test_tune_takes_kernel_tuners_arguments(tmp_path: Path) -> None:
    results, run = hone.tune(
        "add",
        SOURCE,
        1000,
        ARGUMENTS,
        {"block_size_x": np.array([8, 16]), "steps": range(1, 5)},
        grid_div_x=["block_size_x", "steps"],
        restrictions=["steps != 2", lambda p: p["block_size_x"] * p["steps"] != 32, lambda steps: steps < 9],
        answer=[A + 2 * B, None, None, None, None],
        out=tmp_path,
        **OPTIONS,
    )
    assert sorted((row["block_size_x"], row["steps"]) for row in results) == [(8, 1), (16, 1), (16, 4)]
    assert run["best_config"] == results[0] and all(row["time"] > 0 for row in results)
    assert [(row["steps"], row["error"]) for row in run["failed"]] == [(3, "correctness")] * 2
    emit = ["emit", "--spec", "spec.json", "--db", "results", "--out", "."]
    subprocess.run([sys.executable, "-m", "hone", *emit], cwd=tmp_path, check=True)
    assert "add_lookup" in (tmp_path / "add.h").read_text()


def test_tune_takes_a_file_and_other_names_for_the_block(tmp_path: Path) -> None:
    (tmp_path / "add.cl").write_text(SOURCE)
    parameters = {"group": [8], "steps": [1, 3]}
    results, run = hone.tune(
        "add", tmp_path / "add.cl", (1000,), ARGUMENTS, parameters, block_size_names=["group"], **OPTIONS
    )
    assert [row["steps"] for row in results + run["failed"]] == [1, 3]


def test_the_command_tunes_a_python_program(tmp_path: Path) -> None:
    program = (
        "import hone, numpy, pyopencl, pyopencl.array;"
        "queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False));"
        "x = pyopencl.array.to_device(queue, numpy.ones(4321, numpy.float32));"
        "hone.scal(2, x); queue.finish()"
    )
    tune = [sys.executable, "-m", "hone", "tune", "--budget", "2s", "--timeout", "10m", "--out", "results"]
    subprocess.run([*tune, "--", sys.executable, "-c", program], cwd=tmp_path, check=True)
    assert "n=4321" in next(tmp_path.glob("results/axpy/**/*.json")).read_text()


def test_tune_says_what_is_wrong() -> None:
    with pytest.raises(TypeError, match=r"arguments\[4\] is a int"):
        hone.tune("add", SOURCE, 1000, [*ARGUMENTS[:4], 1000], {"steps": [1]})
    with pytest.raises(hone.Error, match="there is no 'subtract'"):
        hone.tune("subtract", SOURCE, 1000, ARGUMENTS, {"steps": [1]}, quiet=True)
    with pytest.raises(hone.Error, match="FACTOR"):
        hone.tune("add", SOURCE, 1000, ARGUMENTS, {"steps": [1]}, quiet=True)


def test_answers_are_compared_as_by_allclose() -> None:
    source = "kernel void k(global float* y, global const float* x) { int i = get_global_id(0); y[i] = VALUE; }"
    x = np.abs(A) + 1
    x[0] = 1e30
    parameters = {"block_size_x": [8], "VALUE": ["x[i] * 1.000001f", "i ? 777 : x[i]"]}
    results, run = hone.tune("k", source, 1000, [np.zeros_like(x), x], parameters, answer=[x, None], **OPTIONS)
    assert [row["VALUE"] for row in results + run["failed"]] == parameters["VALUE"]
    assert len(results) == 1


def test_kernel_tuners_looser_forms_are_taken() -> None:
    source = "kernel void k(global float* y, float top, ulong seed) { y[get_global_id(0)] = fmin(seed % 7, top); }"
    results, _ = hone.tune(
        "k",
        source,
        64,
        [np.zeros(64, np.float32), np.float32("inf"), np.uint64(2**63 + 5)],
        {"block_size_x": [8, 16, 32], "u": [1]},
        grid_div_x="block_size_x",
        restrictions=[
            lambda *values: values[0] * values[1] <= 16,
            lambda block_size_x, least=16: block_size_x >= least,
        ],
        answer=[np.full(64, (2**63 + 5) % 7), None, None],
        compiler_options=None,
        verbose=True,
        **OPTIONS,
    )
    assert [row["block_size_x"] for row in results] == [16]


def test_tune_overwrites_neither_a_parameter_nor_a_file(tmp_path: Path) -> None:
    with pytest.raises(ValueError, match="time"):
        hone.tune("add", SOURCE, 1000, ARGUMENTS, {"time": [1]})
    (tmp_path / "spec.json").write_text("mine")
    with pytest.raises(hone.Error, match="not written by"):
        hone.tune("add", SOURCE, 1000, ARGUMENTS, {"steps": [1]}, out=tmp_path)
    assert (tmp_path / "spec.json").read_text() == "mine"


def test_functions_give_the_source_the_sizes_and_the_verdict(tmp_path: Path) -> None:
    def source(p: dict[str, int]) -> str:
        return f"""kernel void total(global float* sums, global const float* x) {{
          if (get_local_id(0) > 0) return;
          sums[get_group_id(0)] = 0;
          #pragma unroll loop_unroll_factor
          for (int i = get_group_id(0); i < {1000 - p["lost"]} * block_size_y; i += STRIDE)
            sums[get_group_id(0)] += x[i];
        }}"""

    parameters = {"block_size_x": [2], "groups": [1, 4], "lost": [0, 300], "loop_unroll_factor": [0]}
    results, run = hone.tune_kernel(
        "total",
        source,
        lambda p: (p["groups"] * 6, 1),
        [np.zeros(4, np.float32), A],
        parameters,
        grid_div_x=lambda p: 3 * p["block_size_x"],
        answer=[A.sum(), None],
        verify=lambda answer, result, atol: np.isclose(answer[0], result[0].sum(), atol=1e-3),
        defines={"STRIDE": lambda p: p["groups"]},
        lang="OpenCL",
        iterations=3,
        strategy="brute_force",
        metrics={"rate": lambda p: p["groups"] / 1e3, "twice": "2 * rate"},
        objective="twice",
        objective_higher_is_better=True,
        cache=tmp_path / "cache.json",
        quiet=True,
    )
    assert [(row["groups"], row["lost"], row["twice"]) for row in results] == [(4, 0, 0.008), (1, 0, 0.002)]
    assert [row["lost"] for row in run["failed"]] == [300, 300]
    assert json.loads((tmp_path / "cache.json").read_text())["cache"]["2,4,0,0"]["time"] == results[0]["time"]
    store_output_file(tmp_path / "t4", results, parameters)
    assert json.loads((tmp_path / "t4.json").read_text())["results"][0]["configuration"]["groups"] == 4


def test_run_kernel_returns_the_arguments_and_takes_structs_and_vectors() -> None:
    source = """typedef struct { short shift; float factor; } Scaling;
    kernel void k(global float2* y, Scaling s, float4 v) { y[get_global_id(0)] = s.shift + s.factor * v.zw * step; }"""
    scaling = np.array((3, 2), np.dtype([("shift", "i2"), ("factor", "f4")], align=True))[()]
    y = np.zeros((2, 4), cl.cltypes.float2)
    given = [y, scaling, cl.cltypes.make_float4(0, 0, 1, 2)]
    results = hone.run_kernel("k", source, 8, given, {"block_size_x": 4, "step": 10})
    assert results[0].shape == y.shape and (results[0]["x"] == 23).all() and (results[0]["y"] == 43).all()
    with pytest.raises(hone.Error, match="past the end"):
        hone.run_kernel("k", source, 12, given, {"block_size_x": 4, "step": 10})


def test_outputs_go_unchecked_only_on_request() -> None:
    source = "kernel void k(global float* y) { y[get_global_id(0)] = width; }"
    call = ("k", source, 8, [np.zeros(8, np.float32)], {"block_size_x": [8], "width": [1, 2]})
    assert len(hone.tune(*call, **OPTIONS)[0]) == 1
    assert len(hone.tune(*call, check=False, **OPTIONS)[0]) == 2
    for feature, value in {"observers": [object()], "strategy": "nsga2", "lang": "HIP"}.items():
        with pytest.raises(NotImplementedError, match=feature):
            hone.tune(*call, **{feature: value})


def test_a_function_is_the_runner(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    def measure(tile: int, fused: bool, n: int) -> dict[str, object]:
        print('{"time_us": 0.001, "correct": true}')
        if tile == 5:
            os._exit(3)
        if tile == 6:
            raise MemoryError("too large")
        verdict = {} if tile == 7 else {"correct": np.bool_(tile != 8)}
        return {
            "time_us": n + 2 * (tile < 5) * (1 + abs(tile - 3)) + (fused is not True),
            "device": "Abacus",
            **verdict,
        }

    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path))
    parameters = {"tile": range(2, 9), "fused": [False, True]}
    results, run = hone.tune_function(
        measure, parameters, "fused or tile < 4", sizes={"n": 10}, budget=3600, timeout=600, quiet=True
    )
    assert results[0] == {"tile": 3, "fused": True, "time": 0.012} and run["device_name"] == "Abacus"
    assert sorted(row["tile"] for row in run["failed"]) == [5, 6, 7, 8]
