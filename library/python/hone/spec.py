"""Turns Kernel Tuner's arguments into the parts of a spec, as docs/own-kernels.md describes it."""

import inspect
import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pyopencl

Json: TypeAlias = dict[str, Any]
Parameters: TypeAlias = Mapping[str, Sequence[Any]]
Restriction: TypeAlias = str | Callable[..., object]

# A function's verdicts become the bits of an expression, whose length is limited.
MAX_JUDGED_CONFIGURATIONS = 100_000
BITS_PER_WORD = 60
REAL_TYPES = {
    "float16": "half",
    "float32": "float",
    "float64": "double",
    "complex64": "float2",
    "complex128": "double2",
}


def plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else value


def values_of(parameters: Parameters) -> dict[str, list[object]]:
    return {name: list(dict.fromkeys(map(plain, values))) for name, values in parameters.items()}


def judge_of(function: Callable[..., object], names: list[str]) -> tuple[list[str], Callable[[Json], object]]:
    """The parameters that a restriction needs, and a way to call it with a dictionary of them."""
    takes = inspect.signature(function).parameters.values()
    needed = [each for each in takes if each.name in names or each.default is each.empty]
    if any(each.kind is each.VAR_KEYWORD for each in needed):
        return names, lambda point: function(**point)
    if all(each.name in names for each in needed):
        return [each.name for each in needed], lambda point: function(**point)
    if len(needed) == 1 and needed[0].kind is not needed[0].VAR_POSITIONAL:
        return names, function
    return names, lambda point: function(*point.values())


def listed(value: object, name: str) -> list[str]:
    """Sizes and divisors may be one number or expression, or several."""
    if callable(value):
        raise TypeError(f"{name} is a function; give a number, or an expression of the parameters as a string")
    return [str(each) for each in np.atleast_1d(np.asarray(value, dtype=object))]


def condition(restriction: Restriction, parameters: Parameters) -> str:
    """A function takes the parameters that it names, or all of them in order, or one dictionary of them all."""
    if isinstance(restriction, str):
        return restriction
    values = values_of(parameters)
    names, judge = judge_of(restriction, list(values))
    count = math.prod(len(values[name]) for name in names)
    if count > MAX_JUDGED_CONFIGURATIONS:
        raise ValueError(
            f"a function can restrict at most {MAX_JUDGED_CONFIGURATIONS} configurations, not {count}; give a string"
        )
    words = [0] * (count // BITS_PER_WORD + 1)
    for place, point in enumerate(itertools.product(*(values[name] for name in names))):
        if judge(dict(zip(names, point, strict=True))):
            words[place // BITS_PER_WORD] |= 1 << place % BITS_PER_WORD
    terms = ["0"]
    for name in names:
        count //= len(values[name])
        terms += [f"({count * i} if {name} == {value!r} else 0)" for i, value in enumerate(values[name]) if i > 0]
    index = f"sum([{', '.join(terms)}])"
    return f"{words}[{index} // {BITS_PER_WORD}] >> {index} % {BITS_PER_WORD} & 1 == 1"


def type_of(dtype: np.dtype[Any], name: str) -> str:
    if dtype.kind in "biu":
        return dtype.name
    if dtype.name not in REAL_TYPES:
        raise TypeError(f"{name} has the dtype {dtype}, which a kernel cannot take")
    return REAL_TYPES[dtype.name]


def saved(array: np.ndarray[Any, Any], file: Path) -> Json:
    """The kernel sees the elements in the order of memory."""
    array.ravel(order="A").astype(array.dtype.newbyteorder("=")).tofile(file)
    return {"FillType": "BinaryRaw", "DataSource": file.name}


def argument(value: object, index: int, folder: Path) -> Json:
    name = f"arguments[{index}]"
    if isinstance(value, pyopencl.LocalMemory):
        return {"Name": name, "Type": "uint8", "MemoryType": "Local", "Size": value.size}
    if isinstance(value, np.ndarray):
        data = saved(value, folder / f"argument-{index}.bin")
        return {"Name": name, "Type": type_of(value.dtype, name), "MemoryType": "Vector", "Size": value.size, **data}
    if isinstance(value, np.generic) and value.dtype.kind in "biuf":
        return {
            "Name": name,
            "Type": type_of(value.dtype, name),
            "MemoryType": "Scalar",
            "FillValue": repr(value.item()),
        }
    if isinstance(value, np.complexfloating):
        parts = [repr(float(value.real)), repr(float(value.imag))]
        return {"Name": name, "Type": type_of(value.dtype, name), "MemoryType": "Scalar", "FillValue": parts}
    raise TypeError(f"{name} is a {type(value).__name__}, not a NumPy array or a scalar such as numpy.int32(5)")


def answers(given: Sequence[object], arguments: Sequence[object], atol: float, folder: Path) -> list[Json]:
    if len(given) != len(arguments):
        raise ValueError(f"answer has {len(given)} entries, not one for each of the {len(arguments)} arguments")
    entries = []
    for index, (expected, output) in enumerate(zip(given, arguments, strict=True)):
        if expected is None:
            continue
        if not isinstance(output, np.ndarray) or np.size(np.asarray(expected)) != output.size:
            raise ValueError(f"answer[{index}] does not have the size of an array at arguments[{index}]")
        alike = np.empty_like(output, order="A")
        alike[...] = np.reshape(np.asarray(expected), output.shape)
        data = saved(alike, folder / f"answer-{index}.bin")
        entries.append(
            {"TargetName": f"arguments[{index}]", "ValidationMethod": "AllClose", "ValidationThreshold": atol, **data}
        )
    return entries
