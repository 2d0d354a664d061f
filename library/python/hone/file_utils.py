"""Writes results in Kernel Tuner's formats, under the names of kernel_tuner.file_utils."""

import json
import os
import platform
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from hone._native import __version__
from hone.space import Json, plain

File: TypeAlias = str | os.PathLike[str]

T4_VERSION = "1.0.0"
CACHE_MARK = b'"written_by": "hone"'


def json_file(name: File) -> Path:
    return Path(name if os.fspath(name).endswith(".json") else f"{os.fspath(name)}.json")


def store(file: Path, content: Json) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    draft.write_text(json.dumps(content, indent=1, default=plain), encoding="utf-8")
    draft.replace(file)


def store_output_file(
    output_filename: File, results: Sequence[Json], tune_params: Mapping[str, object], objective: str = "time"
) -> None:
    """As T4."""
    rows = [
        {
            "configuration": {name: row[name] for name in tune_params},
            "times": {"runtimes": [row["time"]]},
            "invalidity": "correct",
            "correctness": 1,
            "measurements": [
                {"name": name, "value": value, "unit": "ms" if name == "time" else ""}
                for name, value in row.items()
                if name not in tune_params
            ],
            "objectives": [objective],
        }
        for row in results
    ]
    content = {"schema_version": T4_VERSION, "metadata": {"timeunit": "milliseconds"}, "results": rows}
    store(json_file(output_filename), content)


def store_metadata_file(metadata_filename: File) -> None:
    """As T4, with nothing that tells whose machine this is."""
    metadata = {
        "operating_system": platform.system(),
        "hardware": {"hardware_description": [{"architecture": platform.machine()}]},
        "environment": {"requirements": [f"hone=={__version__}", f"python=={platform.python_version()}"]},
    }
    store(json_file(metadata_filename), {"schema_version": T4_VERSION, "metadata": metadata})


def store_cache(name: File, kernel: str, device: str, tune_params: Json, results: Sequence[Json]) -> None:
    """A file that Hone did not write may hold hours of work, and stays as it is."""
    file = json_file(name)
    if file.exists() and CACHE_MARK not in file.read_bytes():
        print(f"hone: {file} is not Hone's, so it is neither read nor replaced", file=sys.stderr)
        return
    rows = {",".join(str(row[key]) for key in tune_params): row for row in results}
    heading = {"written_by": "hone", "device_name": device, "kernel_name": kernel, "objective": "time"}
    store(file, {**heading, "tune_params_keys": list(tune_params), "tune_params": tune_params, "cache": rows})
