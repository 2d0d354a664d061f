import subprocess
import sys
from pathlib import Path

import hone
import numpy as np
import pyopencl as cl
import pytest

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


def test_tune_says_what_is_wrong() -> None:
    with pytest.raises(TypeError, match=r"arguments\[4\] is a int"):
        hone.tune("add", SOURCE, 1000, [*ARGUMENTS[:4], 1000], {"steps": [1]})
    with pytest.raises(hone.Error, match="there is no 'subtract'"):
        hone.tune("subtract", SOURCE, 1000, ARGUMENTS, {"steps": [1]}, quiet=True)
    with pytest.raises(hone.Error, match="FACTOR"):
        hone.tune("add", SOURCE, 1000, ARGUMENTS, {"steps": [1]}, quiet=True)
