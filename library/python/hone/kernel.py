"""Turns Kernel Tuner's description of a kernel into a KernelSpecification, as docs/own-kernels.md has it."""

import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from hone import arguments
from hone.space import MAX_RESULTS, Json, Space, plain

Source: TypeAlias = str | os.PathLike[str] | Callable[[Any], str] | Sequence[str]
Size: TypeAlias = int | str | Callable[[Any], Any]
Sizes: TypeAlias = Size | Sequence[Size]

LANGUAGES = {"opencl": "OpenCL", "cuda": "CUDA", "cupy": "CUDA", "nvcuda": "CUDA", "pycuda": "CUDA"}
USUAL_BLOCK = {"block_size_x": 256, "block_size_y": 1, "block_size_z": 1}
VARIANT_MACRO = "HONE_GENERATED_SOURCE"


@dataclass
class Kernel:
    name: str
    source: Source
    problem_size: Sizes
    arguments: Sequence[Any]
    grid_divisors: tuple[Sizes | None, Sizes | None, Sizes | None]
    lang: str | None
    smem_args: Mapping[str, Size] | None
    cmem_args: Mapping[str, object] | None
    compiler_options: Sequence[str] | None
    defines: Mapping[str, object] | None
    block_size_names: Sequence[str] | None

    def section(self, space: Space, folder: Path) -> Json:
        macros = {name: self.macro(name, value, space) for name, value in (self.defines or {}).items()}
        file = self.source_file(space, macros, folder)
        options = [
            f"-I{Path(option[2:]).resolve()}" if option.startswith("-I") and option[2:] else option
            for option in self.compiler_options or ()
        ]
        # A text has no folder of its own to include files from. Options are split at blanks.
        if file.parent == folder and " " not in os.getcwd():
            options.append(f"-I{os.getcwd()}")
        section: Json = {
            "Language": self.language(file),
            "KernelName": self.name,
            "KernelFile": file.name if file.parent == folder else str(file),
            "CompilerOptions": options,
            "ProblemSize": space.expressions(self.problem_size, "problem_size"),
            "Arguments": [arguments.argument(value, index, folder) for index, value in enumerate(self.arguments)],
            **self.grid(space, macros),
            "Macros": [{"Name": name, "Value": value} for name, value in macros.items() if name not in space.values],
        }
        if section["Language"] != "CUDA" and (self.cmem_args or self.smem_args):
            raise ValueError("cmem_args and smem_args are for CUDA")
        for name, value in (self.cmem_args or {}).items():
            section["Arguments"].append(arguments.variable(name, value, len(section["Arguments"]), folder))
        if self.smem_args:
            section["SharedMemory"] = space.expression(self.smem_args["size"], "smem_args")
        return section

    @staticmethod
    def macro(name: str, value: object, space: Space) -> str:
        if name in space.values and value != name:
            raise ValueError(f"defines has {name}, which is a parameter and so a macro already")
        return space.expression(value, f"defines[{name!r}]") if callable(value) else repr(plain(value))

    def language(self, file: Path) -> str:
        if self.lang is None:
            is_cuda = file.suffix == ".cu" or (file.is_file() and b"__global__" in file.read_bytes())
            return "CUDA" if is_cuda else "OpenCL"
        if self.lang.lower() not in LANGUAGES:
            raise NotImplementedError(f"lang is {self.lang}; Hone runs OpenCL and CUDA, and tune_function any other")
        return LANGUAGES[self.lang.lower()]

    def source_file(self, space: Space, macros: Json, folder: Path) -> Path:
        source = self.source
        if isinstance(source, list | tuple):
            if len(source) != 1:
                raise NotImplementedError("kernel_source has several files; for host code, use tune_function")
            source = source[0]
        if callable(source):
            texts, place = space.tabulate(source, MAX_RESULTS, "kernel_source")
            numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
            macros[VARIANT_MACRO] = f"{[numbers[text] for text in texts]}[{place}]"
            source = "".join(
                f"#if {VARIANT_MACRO} == {number}\n{text or '#error kernel_source gave no text'}\n#endif\n"
                for text, number in numbers.items()
            )
        elif isinstance(source, os.PathLike) or "{" not in source:
            return Path(source).resolve()  # type: ignore[arg-type]
        # Named by its content, so that it replaces no other kernel.
        file = folder / f"kernel-{hashlib.sha256(str(source).encode()).hexdigest()[:12]}.cl"
        file.write_text(str(source), encoding="utf-8")
        return file

    def grid(self, space: Space, macros: Json) -> Json:
        keys: Json = {}
        names = [*(self.block_size_names or ()), *list(USUAL_BLOCK)[len(self.block_size_names or ()) :]]
        for axis, name, usual, divisors in zip("XYZ", names, USUAL_BLOCK.values(), self.grid_divisors, strict=True):
            if divisors is not None:
                keys["GridDiv" + axis] = space.expressions(divisors, "grid_div_" + axis.lower())
            if not self.block_size_names:
                continue
            keys.setdefault("LocalSize", {})[axis] = name if name in space.values else usual
            if name not in space.values:
                keys.setdefault("GridDiv" + axis, [])
            if name not in space.values and name not in USUAL_BLOCK:
                macros.setdefault(name, usual)
        return keys
