"""NumPy's arrays and scalars as a spec's arguments and answers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl

from hone.space import Json

REAL_TYPES = {
    "float16": "half",
    "float32": "float",
    "float64": "double",
    "complex64": "float2",
    "complex128": "double2",
}


def name_of(index: int) -> str:
    return f"arguments[{index}]"


def type_of(dtype: np.dtype[Any], name: str) -> Json:
    if dtype.kind in "biu":
        return {"Type": dtype.name}
    if dtype.name in REAL_TYPES:
        return {"Type": REAL_TYPES[dtype.name]}
    if dtype.fields is None or dtype.hasobject:
        raise TypeError(f"{name} has the dtype {dtype}, which a kernel cannot take")
    # The fields of a vector such as float4 are compared as numbers, and those of other structs as bytes.
    kinds = {field[0] for field in dtype.fields.values()}
    is_vector = len(kinds) == 1 and next(iter(kinds)).kind in "iuf"
    return {**(type_of(kinds.pop(), name) if is_vector else {"Type": "custom"}), "TypeSize": dtype.itemsize}


def native(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return dtype if dtype.isnative else dtype.newbyteorder("=")


def saved(array: np.ndarray[Any, Any], file: Path) -> Json:
    """The kernel sees the elements in the order of memory."""
    array.ravel(order="A").astype(native(array.dtype), copy=False).tofile(file)
    return {"FillType": "BinaryRaw", "DataSource": file.name}


def is_buffer(value: object) -> bool:
    """pyopencl.cltypes makes a vector as an array without dimensions."""
    return isinstance(value, np.ndarray) and (value.ndim > 0 or value.dtype.fields is None)


def argument(value: object, index: int, folder: Path) -> Json:
    name = name_of(index)
    if isinstance(value, pyopencl.LocalMemory):
        return {"Name": name, "Type": "uint8", "MemoryType": "Local", "Size": value.size}
    if not isinstance(value, np.ndarray | np.generic):
        raise TypeError(f"{name} is a {type(value).__name__}, not a NumPy array or a scalar such as numpy.int32(5)")
    entry = {"Name": name, **type_of(value.dtype, name), "MemoryType": "Scalar"}
    if is_buffer(value):
        entry.update(MemoryType="Vector", Size=value.size)
    if is_buffer(value) or value.dtype.fields is not None:
        return {**entry, **saved(np.asarray(value), folder / f"argument-{index}.bin")}
    number = value.item()
    is_complex = isinstance(number, complex)
    return {**entry, "FillValue": [repr(number.real), repr(number.imag)] if is_complex else repr(number)}


def variable(name: str, value: object, index: int, folder: Path) -> Json:
    """In CUDA's constant memory."""
    return {**argument(np.atleast_1d(np.asarray(value)), index, folder), "Name": name, "MemoryType": "Symbol"}


def answered(answer: Sequence[object], arguments: Sequence[object]) -> list[int]:
    """The indices of the outputs."""
    if len(answer) != len(arguments):
        raise ValueError(f"answer has {len(answer)} entries, not one for each of the {len(arguments)} arguments")
    indices = [index for index, expected in enumerate(answer) if expected is not None]
    for index in indices:
        if not is_buffer(arguments[index]):
            raise ValueError(f"answer[{index}] is not None, and {name_of(index)} is not an array")
    return indices


def answers(answer: Sequence[object], arguments: Sequence[Any], atol: float, folder: Path) -> list[Json]:
    entries = []
    for index in answered(answer, arguments):
        expected, output = np.asarray(answer[index]), arguments[index]
        if expected.size != output.size:
            raise ValueError(f"answer[{index}] does not have the size of {name_of(index)}")
        alike = np.empty_like(output, order="A")
        alike[...] = expected.reshape(output.shape)
        data = saved(alike, folder / f"answer-{index}.bin")
        entries.append(
            {"TargetName": name_of(index), "ValidationMethod": "AllClose", "ValidationThreshold": atol, **data}
        )
    return entries
