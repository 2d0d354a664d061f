"""Tunes a kernel by running `hone tune --spec`."""

import contextlib
import hashlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from hone import spec
from hone._native import Error
from hone.command import EXECUTABLE

Sizes: TypeAlias = int | str | Sequence[int | str]


def run(*arguments: object, quiet: bool = True) -> str:
    """Returns what hone prints. Its progress goes through sys.stderr, so that a notebook shows it."""
    command = [str(word) for word in (EXECUTABLE, *arguments)]
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(
            command, stdout=output, stderr=subprocess.PIPE, encoding="utf-8", errors="replace"
        ) as hone:
            notes = []
            try:
                for line in hone.stderr or ():
                    notes.append(line)
                    if not quiet:
                        sys.stderr.write(line)
            except BaseException:
                hone.kill()
                raise
        if hone.returncode != 0:
            raise Error("".join(notes).rpartition("hone: ")[2].strip() or f"hone ended with {hone.returncode}")
        output.seek(0)
        return output.read().decode()


def claim(folder: Path) -> None:
    """Refuses a folder with a file that `tune` would replace and did not write."""
    folder.mkdir(parents=True, exist_ok=True)
    described = folder / "spec.json"
    if described.is_file() and b'"Name": "arguments[0]"' in described.read_bytes():
        return
    for pattern in ("spec.json", "argument-*.bin", "answer-*.bin"):
        for file in folder.glob(pattern):
            raise Error(f"{file} was not written by hone.tune; give another folder as out")


def source_file(kernel_source: str | os.PathLike[str], folder: Path) -> Path:
    if not isinstance(kernel_source, str) or "{" not in kernel_source:
        return Path(kernel_source).resolve()
    # Named by its content, so that it replaces no other kernel.
    file = folder / f"kernel-{hashlib.sha256(kernel_source.encode()).hexdigest()[:12]}.cl"
    file.write_text(kernel_source, encoding="utf-8")
    return file


def measurements(arguments: Sequence[object], device_name: str) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        run("emit", *arguments, "--format", "t4", "--out", folder)
        files = [json.loads(file.read_text(encoding="utf-8")) for file in Path(folder).rglob("*.json")]
    return [row for file in files if device_name in file["metadata"]["device_name"] for row in file["results"]]


def tune(
    kernel_name: str,
    kernel_source: str | os.PathLike[str],
    problem_size: Sizes,
    arguments: Sequence[object],
    tune_params: spec.Parameters,
    grid_div_x: Sizes | None = None,
    grid_div_y: Sizes | None = None,
    grid_div_z: Sizes | None = None,
    restrictions: spec.Restriction | Sequence[spec.Restriction] | None = None,
    answer: Sequence[object] | None = None,
    atol: float = 1e-6,
    *,
    block_size_names: Sequence[str] | None = None,
    compiler_options: Sequence[str] | None = None,
    defines: Mapping[str, object] | None = None,
    device: int | str | None = None,
    budget: float = 60,
    strategy: str = "guided",
    out: str | os.PathLike[str] | None = None,
    quiet: bool = False,
    verbose: bool = False,
) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """Finds the fastest values of tune_params within `budget` seconds. The arguments are those of Kernel Tuner.

    Returns the configurations that worked, each with its "time" in milliseconds and the fastest first, and a dictionary
    with "best_config", "device_name" and the configurations that "failed". The folder `out` keeps the spec and the
    results, for `hone emit --spec`, and lets a stopped run resume.
    """
    for key in ("time", "error"):
        if key in tune_params:
            raise ValueError(f"the results have a key '{key}' of their own; give that parameter another name")
    if isinstance(restrictions, str) or callable(restrictions):
        restrictions = [restrictions]
    with contextlib.nullcontext(os.fspath(out)) if out is not None else tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        claim(folder)
        file = source_file(kernel_source, folder)
        kernel: spec.Json = {
            "KernelName": kernel_name,
            "KernelFile": file.name if file.parent == folder else str(file),
            "CompilerOptions": [
                f"-I{Path(option[2:]).resolve()}" if option.startswith("-I") and option[2:] else option
                for option in compiler_options or ()
            ],
            "Macros": [{"Name": macro, "Value": repr(spec.plain(value))} for macro, value in (defines or {}).items()],
            "ProblemSize": spec.listed(problem_size, "problem_size"),
            "Arguments": [spec.argument(value, index, folder) for index, value in enumerate(arguments)],
            "ReferenceArguments": [] if answer is None else spec.answers(answer, arguments, atol, folder),
        }
        for axis, divisors in zip("XYZ", (grid_div_x, grid_div_y, grid_div_z), strict=True):
            if divisors is not None:
                kernel["GridDiv" + axis] = spec.listed(divisors, "grid_div_" + axis.lower())
        if block_size_names:
            kernel["LocalSize"] = dict(zip("XYZ", block_size_names, strict=False))
        space = {
            "TuningParameters": [{"Name": name, "Values": each} for name, each in spec.values_of(tune_params).items()],
            "Conditions": [{"Expression": spec.condition(each, tune_params)} for each in restrictions or ()],
        }
        (folder / "spec.json").write_text(
            json.dumps({"ConfigurationSpace": space, "KernelSpecification": kernel}, indent=1)
        )

        common = ["--spec", folder / "spec.json"]
        on_device = [] if device is None else ["--device", device]
        results = folder / "results"
        run(
            "tune", *common, *on_device, "--budget", f"{budget}s", "--strategy", strategy, "--out", results, quiet=quiet
        )
        best = json.loads(run("lookup", *common, *on_device, "--db", results, "--json"))
        rows = measurements([*common, "--db", results], best["device"]["name"])

    timed = [{**row["configuration"], "time": row["measurements"][0]["value"]} for row in rows if row["measurements"]]
    # Only the finalists were timed side by side, so the winner comes first even if another's one time is shorter.
    timed.sort(key=lambda row: (any(row[name] != best["parameters"][name] for name in tune_params), row["time"]))
    failed = [{**row["configuration"], "error": row["invalidity"]} for row in rows if not row["measurements"]]
    if verbose and not quiet:
        for row in (*timed, *failed):
            print(", ".join(f"{key}={value}" for key, value in row.items()))
    return timed, {"best_config": timed[0], "device_name": best["device"]["name"], "failed": failed}
