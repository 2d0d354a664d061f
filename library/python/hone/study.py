"""A folder with a spec and its results, and the runs of the `hone` command on it."""

import contextlib
import hashlib
import inspect
import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import cloudpickle

from hone._native import Error
from hone.command import EXECUTABLE
from hone.space import Json, Space

OWN_FILES = ("spec.json", "argument-*.bin", "answer-*.bin", "serve.py", "function.pickle")
MARKS = (b'"Name": "arguments[0]"', b'"function.pickle"')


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
        output.seek(0)
        printed = output.read().decode(errors="replace")
        if hone.returncode != 0:
            reason = "".join(notes).rpartition("hone: ")[2].strip() or f"hone ended with {hone.returncode}"
            raise Error(f"{reason}\n{printed}".strip())
        return printed


def fingerprint(function: Callable[..., object]) -> str:
    """Results go stale when a function's text changes."""
    try:
        text = inspect.getsource(function).encode()
    except (OSError, TypeError):
        text = cloudpickle.dumps(function)
    return hashlib.sha256(text).hexdigest()[:12]


class Study:
    def __init__(self, folder: Path) -> None:
        """Refuses a folder with a file that would be replaced and is not Hone's."""
        self.folder = folder.resolve()
        self.spec, self.results = self.folder / "spec.json", self.folder / "results"
        self.folder.mkdir(parents=True, exist_ok=True)
        if self.spec.is_file() and any(mark in self.spec.read_bytes() for mark in MARKS):
            return
        for pattern in OWN_FILES:
            for file in self.folder.glob(pattern):
                raise Error(f"{file} was not written by hone.tune; give another folder as out")

    def server(self, answer: Callable[[Json], Json], version: str) -> list[str]:
        """The command of a process in which this function answers requests."""
        shutil.copyfile(Path(__file__).with_name("serve.py"), self.folder / "serve.py")
        with (self.folder / "function.pickle").open("wb") as file:
            pickle.dump((os.getcwd(), sys.path), file)
            cloudpickle.dump(answer, file)
        return [sys.executable.replace("{", "{{").replace("}", "}}"), "serve.py", "function.pickle", version]

    def describe(self, space: Space, keys: Json) -> None:
        self.spec.write_text(json.dumps({"ConfigurationSpace": space.section(), **keys}, indent=1), encoding="utf-8")

    def tune(self, space: Space, flags: Sequence[object], quiet: bool) -> tuple[list[Json], list[Json], str]:
        """The configurations that worked, the winner first; those that failed; and the device's name."""
        device = run("tune", "--spec", self.spec, "--out", self.results, *flags, quiet=quiet).splitlines()[0]
        common = ["--spec", self.spec, "--db", self.results, "--no-builtin"]
        best = json.loads(run("lookup", *common, "--device", device, "--json"))
        with tempfile.TemporaryDirectory() as folder:
            run("emit", *common[:-1], "--format", "t4", "--out", folder)
            files = [json.loads(file.read_text(encoding="utf-8")) for file in Path(folder).rglob("*.json")]
        problem = best["problem"]
        timed: list[Json] = []
        failed: list[Json] = []
        for file in files:
            if (file["metadata"]["device_name"], file["metadata"]["problem"]) != (device, problem):
                continue
            for row in file["results"]:
                # An earlier run into this folder may have had other values.
                with contextlib.suppress(StopIteration, KeyError):
                    point = space.as_given(row["configuration"])
                    if row["measurements"]:
                        timed.append({**point, "time": row["measurements"][0]["value"]})
                    else:
                        failed.append({**point, "error": row["invalidity"]})
        # Only the finalists were timed side by side, so the winner comes first even if another's one time is shorter.
        winner = space.as_given(best["parameters"])
        timed.sort(key=lambda row: (any(row[name] != value for name, value in winner.items()), row["time"]))
        return timed, failed, best["device"]["name"]


@contextlib.contextmanager
def study_in(out: str | os.PathLike[str] | None) -> Iterator[Study]:
    with contextlib.nullcontext(os.fspath(out)) if out is not None else tempfile.TemporaryDirectory() as name:
        yield Study(Path(name))


def with_metrics(row: Json, metrics: dict[str, Any]) -> Json:
    """Each may use those before it."""
    for name, metric in metrics.items():
        # The text is the caller's own, as in Kernel Tuner.
        row[name] = metric(row) if callable(metric) else eval(metric, {}, dict(row))
    return row
