"""Tunes a kernel, or any function, by running `hone tune --spec`."""

import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from hone import file_utils
from hone.arguments import answered, answers, is_buffer, name_of, native
from hone.kernel import Kernel, Size, Sizes, Source
from hone.search import Search, device_flags
from hone.space import Json, Parameters, Restrictions, Space
from hone.study import fingerprint, run, study_in, with_metrics
from hone.util import get_config_string

Outcome: TypeAlias = tuple[list[Json], Json]
Folder: TypeAlias = str | os.PathLike[str] | None


def refuse(**features: object) -> None:
    for name, value in features.items():
        if value:
            raise NotImplementedError(f"Hone lacks Kernel Tuner's {name}")


def form_of(array: np.ndarray[Any, Any]) -> tuple[Any, ...]:
    return native(array.dtype), array.shape, "F" if np.isfortran(array) else "C"


def verifier(
    verify: Callable[..., object], answer: object, atol: float, outputs: Json, count: int
) -> Callable[..., Json]:
    """`outputs` has each one's index and form, by its name."""

    def judge(request: Json) -> Json:
        results: list[object] = [None] * count
        for name, (index, (dtype, shape, order)) in outputs.items():
            results[index] = np.fromfile(request["outputs"][name], dtype).reshape(shape, order=order)
        return {"correct": bool(np.all(np.asarray(verify(answer, results, atol=atol))))}

    return judge


def outcome(timed: list[Json], failed: list[Json], device: str, prints: bool) -> Outcome:
    for row in (*timed, *failed) if prints else ():
        print(get_config_string(row))
    return timed, {"best_config": timed[0], "device_name": device, "failed": failed}


def tune(
    kernel_name: str,
    kernel_source: Source,
    problem_size: Sizes,
    arguments: Sequence[Any],
    tune_params: Parameters,
    grid_div_x: Sizes | None = None,
    grid_div_y: Sizes | None = None,
    grid_div_z: Sizes | None = None,
    restrictions: Restrictions = None,
    answer: Sequence[object] | None = None,
    atol: float | None = 1e-6,
    verify: Callable[..., object] | None = None,
    verbose: bool = False,
    lang: str | None = None,
    device: int | str | None = None,
    platform: int | None = None,
    smem_args: Mapping[str, Size] | None = None,
    cmem_args: Mapping[str, object] | None = None,
    texmem_args: object = None,
    compiler: object = None,
    compiler_options: Sequence[str] | None = None,
    defines: Mapping[str, object] | None = None,
    log: object = None,
    iterations: int | None = None,
    block_size_names: Sequence[str] | None = None,
    quiet: bool = False,
    strategy: str | None = None,
    strategy_options: Mapping[str, Any] | None = None,
    cache: Folder = None,
    metrics: Mapping[str, Any] | None = None,
    simulation_mode: object = None,
    parallel: object = None,
    observers: object = None,
    objective: str | None = None,
    objective_higher_is_better: bool | None = None,
    objectives: object = None,
    seed: int | None = None,
    *,
    budget: float | None = None,
    out: Folder = None,
    check: bool = True,
) -> Outcome:
    """Finds the fastest values of tune_params, by default in 60 s. The arguments are those of Kernel Tuner.

    Returns the configurations that worked, each with its "time" in milliseconds and the best first, and a dictionary
    with "best_config", "device_name" and the configurations that "failed". The folder `out` keeps the spec and the
    results, for `hone emit --spec`, and lets a stopped run resume. With check=False, outputs are not compared.
    """
    refuse(texmem_args=texmem_args, compiler=compiler, simulation_mode=simulation_mode, parallel=parallel)
    refuse(observers=observers, objectives=objectives, log=log)
    if objective not in (None, "time", *(metrics or ())):
        raise ValueError(f"the objective {objective!r} is neither time nor one of the metrics")
    if not check and (answer is not None or verify is not None):
        raise ValueError("check=False goes without answer and verify")
    atol = 1e-6 if atol is None else atol
    space, search = Space(tune_params, restrictions), Search(strategy, strategy_options, budget, seed)
    flags = [*search.flags(), *device_flags(device, platform)]
    divisors = (grid_div_x, grid_div_y, grid_div_z)
    kernel = Kernel(
        kernel_name,
        kernel_source,
        problem_size,
        arguments,
        divisors,
        lang,
        smem_args,
        cmem_args,
        compiler_options,
        defines,
        block_size_names,
    )
    with study_in(out if out is not None or cache is None else f"{os.fspath(cache)}.hone") as study:
        section = kernel.section(space, study.folder)
        if verify is not None:
            arrays = [index for index, value in enumerate(arguments) if is_buffer(value)]
            indices = arrays if answer is None else answered(answer, arguments)
            outputs = {name_of(index): (index, form_of(arguments[index])) for index in indices}
            for index in indices:
                section["Arguments"][index]["Output"] = True
            judge = verifier(verify, answer, atol, outputs, len(arguments))
            section["Verifier"] = study.server(judge, fingerprint(verify))
        elif answer is not None:
            section["ReferenceArguments"] = answers(answer, arguments, atol, study.folder)
        keys = {"Budget": search.budgets(), "Iterations": iterations, "Unchecked": not check}
        study.describe(space, {"KernelSpecification": section, **keys})
        timed, failed, device_name = study.tune(space, flags, quiet)
    timed = [with_metrics(row, dict(metrics or {})) for row in timed]
    if objective is not None and objective != "time":
        if objective_higher_is_better is None:
            objective_higher_is_better = any(word in objective.lower() for word in ("/s", "flops", "/w", "/j"))
        timed.sort(key=lambda row: row[objective], reverse=objective_higher_is_better)
    if cache is not None:
        file_utils.store_cache(cache, kernel_name, device_name, space.values, timed)
    return outcome(timed, failed, device_name, verbose and not quiet)


def run_kernel(
    kernel_name: str,
    kernel_source: Source,
    problem_size: Sizes,
    arguments: Sequence[Any],
    params: Mapping[str, object],
    grid_div_x: Sizes | None = None,
    grid_div_y: Sizes | None = None,
    grid_div_z: Sizes | None = None,
    lang: str | None = None,
    device: int | str | None = None,
    platform: int | None = None,
    smem_args: Mapping[str, Size] | None = None,
    cmem_args: Mapping[str, object] | None = None,
    texmem_args: object = None,
    compiler: object = None,
    compiler_options: Sequence[str] | None = None,
    defines: Mapping[str, object] | None = None,
    block_size_names: Sequence[str] | None = None,
    quiet: bool = False,
    log: object = None,
) -> list[Any]:
    """Runs one configuration, in another process and between guard zones. Returns the arguments as it left them."""
    refuse(texmem_args=texmem_args, compiler=compiler, log=log)
    space = Space({name: [value] for name, value in params.items()} or {"HONE_NO_PARAMETER": [0]})
    divisors = (grid_div_x, grid_div_y, grid_div_z)
    kernel = Kernel(
        kernel_name,
        kernel_source,
        problem_size,
        arguments,
        divisors,
        lang,
        smem_args,
        cmem_args,
        compiler_options,
        defines,
        block_size_names,
    )
    with study_in(None) as study:
        folder = study.folder

        def keep(request: Json) -> Json:
            for name, file in request["outputs"].items():
                shutil.move(file, folder / name)
            return {"correct": True}

        section = {**kernel.section(space, folder), "Verifier": study.server(keep, "keep")}
        study.describe(space, {"KernelSpecification": section})
        study.results.mkdir()
        run("verify", "--spec", study.spec, "--db", study.results, *device_flags(device, platform))
        results = list(arguments)
        for index in (index for index, value in enumerate(arguments) if is_buffer(value)):
            dtype, shape, order = form_of(arguments[index])
            results[index] = np.fromfile(Path(folder, name_of(index)), dtype).reshape(shape, order=order)
    return results


def tune_function(
    function: Callable[..., Mapping[str, object]],
    tune_params: Parameters,
    restrictions: Restrictions = None,
    *,
    sizes: Mapping[str, int] | None = None,
    name: str | None = None,
    device: str | None = None,
    budget: float | None = None,
    strategy: str | None = None,
    seed: int | None = None,
    timeout: float = 30,
    out: Folder = None,
    check: bool = True,
    quiet: bool = False,
    verbose: bool = False,
) -> Outcome:
    """Tunes whatever `function` runs. It gets the parameters and sizes as keywords, and returns a dictionary such as
    {"time_us": 12.5, "correct": True, "device": "Apple M3"}. The results are as those of `tune`.

    It is called in another process, so an exception, a crash or `timeout` seconds without an answer cost one candidate.
    """
    space, search = Space(tune_params, restrictions), Search(strategy, None, budget, seed)
    flags = [*search.flags(), *device_flags(device, None), "--timeout", timeout]
    values = space.values

    def answer(request: Json) -> Json:
        # A request has True as 1.
        given = {key: values[key][values[key].index(value)] for key, value in request["parameters"].items()}
        return dict(function(**given, **request["sizes"]))

    with study_in(out) as study:
        keys = {
            "Name": name or getattr(function, "__name__", "function"),
            "Sizes": [{"Name": size, "Default": int(value)} for size, value in (sizes or {}).items()],
            "Runner": {"Command": study.server(answer, fingerprint(function)), "Persistent": True},
            "Budget": search.budgets(),
            "Unchecked": not check,
        }
        study.describe(space, keys)
        return outcome(*study.tune(space, flags, quiet), verbose and not quiet)
