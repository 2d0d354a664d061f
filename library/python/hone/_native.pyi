import os
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Literal, TypeAlias

from numpy.typing import DTypeLike
from pyopencl import CommandQueue, Context, Event
from pyopencl.array import Array

_Queue: TypeAlias = CommandQueue | None
_Events: TypeAlias = Iterable[Event] | None
_Pair: TypeAlias = int | tuple[int, int]
_Activation: TypeAlias = Literal["relu", "gelu", "silu", "reglu", "geglu", "swiglu"] | None
_Math: TypeAlias = Literal["plain", "split", "tf32", "half"] | None

__version__: str

class Error(RuntimeError): ...

def set_database(folder: str | os.PathLike[str]) -> None: ...
def release(context: Context | None = None) -> None: ...
def set_cache(folder: str | os.PathLike[str]) -> None: ...
def matmul(
    a: Array,
    b: Array,
    *,
    bias: Array | None = None,
    activation: _Activation = None,
    dtype: DTypeLike | None = None,
    math: _Math = None,
    out: Array | None = None,
    alpha: float = 1.0,
    beta: float = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def linear(
    x: Array,
    weights: Array,
    *,
    format: str | Enum | None = None,
    bias: Array | None = None,
    activation: _Activation = None,
    dtype: DTypeLike | None = None,
    math: _Math = None,
    out: Array | None = None,
    alpha: float = 1.0,
    beta: float = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def copy(
    x: Array,
    *,
    dtype: DTypeLike | None = None,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def add(x: Array, y: Array, *, out: Array | None = None, queue: _Queue = None, wait_for: _Events = None) -> Array: ...
def multiply(
    x: Array, y: Array, *, out: Array | None = None, queue: _Queue = None, wait_for: _Events = None
) -> Array: ...
def activate(
    x: Array,
    activation: _Activation,
    *,
    times: Array | None = None,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def gather_rows(
    table: Array, indices: Array, *, out: Array | None = None, queue: _Queue = None, wait_for: _Events = None
) -> Array: ...
def scatter_rows(
    rows: Array, indices: Array, table: Array, *, queue: _Queue = None, wait_for: _Events = None
) -> Array: ...
def softmax(
    x: Array,
    *,
    scale: float = 1.0,
    mask: Array | None = None,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def rms_norm(
    x: Array,
    weights: Array | None = None,
    bias: Array | None = None,
    *,
    eps: float = 1e-5,
    residual: Array | None = None,
    sum: Array | None = None,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def layer_norm(
    x: Array,
    weights: Array | None = None,
    bias: Array | None = None,
    *,
    eps: float = 1e-5,
    residual: Array | None = None,
    sum: Array | None = None,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def rope(
    x: Array,
    positions: Array,
    *,
    base: float = 10000.0,
    halves: bool = False,
    rotated: int | None = None,
    scale: float | None = None,
    divisors: Array | None = None,
    slots: Array | None = None,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def attention(
    q: Array,
    k: Array,
    v: Array,
    *,
    causal: bool = False,
    mask: Array | None = None,
    scale: float | None = None,
    math: _Math = None,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def conv(
    images: Array,
    weights: Array,
    *,
    stride: _Pair = 1,
    padding: _Pair = 0,
    dilation: _Pair = 1,
    groups: int = 1,
    bias: Array | None = None,
    activation: _Activation = None,
    out: Array | None = None,
    alpha: float = 1.0,
    beta: float = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def fft(
    x: Array,
    *,
    axes: int | Sequence[int] = -1,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def irfft(
    x: Array,
    *,
    axes: int | Sequence[int] = -1,
    n: int | None = None,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...

# These take the same arguments as another.
ifft = fft
rfft = fft

# scripts/generate-api writes what follows from library/routines.toml.
def axpy(
    x: Array,
    y: Array,
    *,
    alpha: complex | Array = 1.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def scal(
    alpha: complex | Array,
    x: Array,
    *,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def axpby(
    alpha: complex | Array,
    x: Array,
    beta: complex | Array,
    y: Array,
    *,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def swap(
    x: Array,
    y: Array,
    *,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> None: ...
def dot(
    x: Array,
    y: Array,
    *,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def dotc(
    x: Array,
    y: Array,
    *,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def nrm2(
    x: Array,
    *,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def asum(
    x: Array,
    *,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def iamax(
    x: Array,
    *,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def iamin(
    x: Array,
    *,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def imax(
    x: Array,
    *,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def imin(
    x: Array,
    *,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def sum(
    x: Array,
    *,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def had(
    x: Array,
    y: Array,
    *,
    out: Array | None = None,
    alpha: complex | Array = 1.0,
    beta: complex | Array = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def axpy_batched(
    x: Array,
    y: Array,
    alphas: Sequence[complex],
    *,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def rot(
    x: Array,
    y: Array,
    cosine: float | Array,
    sine: float | Array,
    *,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> None: ...
def rotg(
    a: Array,
    b: Array,
    cosine: Array,
    sine: Array,
    *,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> None: ...
def rotm(
    x: Array,
    y: Array,
    rotation: Array,
    *,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> None: ...
def rotmg(
    d1: Array,
    d2: Array,
    x1: Array,
    y1: Array,
    rotation: Array,
    *,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> None: ...
def gemv(
    a: Array,
    x: Array,
    *,
    adjoint: bool = False,
    out: Array | None = None,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def ger(
    x: Array,
    y: Array,
    a: Array,
    *,
    alpha: complex = 1.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def gerc(
    x: Array,
    y: Array,
    a: Array,
    *,
    alpha: complex = 1.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def trsv(
    a: Array,
    x: Array,
    *,
    lower: bool = False,
    unit: bool = False,
    adjoint: bool = False,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def gbmv(
    a: Array,
    x: Array,
    below: int,
    *,
    rows: int | None = None,
    out: Array | None = None,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def symv(
    a: Array,
    x: Array,
    *,
    lower: bool = False,
    out: Array | None = None,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def sbmv(
    a: Array,
    x: Array,
    *,
    lower: bool = False,
    out: Array | None = None,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def spmv(
    a: Array,
    x: Array,
    *,
    lower: bool = False,
    out: Array | None = None,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def hemv(
    a: Array,
    x: Array,
    *,
    lower: bool = False,
    out: Array | None = None,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def hbmv(
    a: Array,
    x: Array,
    *,
    lower: bool = False,
    out: Array | None = None,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def hpmv(
    a: Array,
    x: Array,
    *,
    lower: bool = False,
    out: Array | None = None,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def trmv(
    a: Array,
    x: Array,
    *,
    lower: bool = False,
    unit: bool = False,
    adjoint: bool = False,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def tbmv(
    a: Array,
    x: Array,
    *,
    lower: bool = False,
    unit: bool = False,
    adjoint: bool = False,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def tpmv(
    a: Array,
    x: Array,
    *,
    lower: bool = False,
    unit: bool = False,
    adjoint: bool = False,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def tbsv(
    a: Array,
    x: Array,
    *,
    lower: bool = False,
    unit: bool = False,
    adjoint: bool = False,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def tpsv(
    a: Array,
    x: Array,
    *,
    lower: bool = False,
    unit: bool = False,
    adjoint: bool = False,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def syr(
    x: Array,
    a: Array,
    *,
    lower: bool = False,
    alpha: complex = 1.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def spr(
    x: Array,
    a: Array,
    *,
    lower: bool = False,
    alpha: complex = 1.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def syr2(
    x: Array,
    y: Array,
    a: Array,
    *,
    lower: bool = False,
    alpha: complex = 1.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def spr2(
    x: Array,
    y: Array,
    a: Array,
    *,
    lower: bool = False,
    alpha: complex = 1.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def her(
    x: Array,
    a: Array,
    *,
    lower: bool = False,
    alpha: float = 1.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def hpr(
    x: Array,
    a: Array,
    *,
    lower: bool = False,
    alpha: float = 1.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def her2(
    x: Array,
    y: Array,
    a: Array,
    *,
    lower: bool = False,
    alpha: complex = 1.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def hpr2(
    x: Array,
    y: Array,
    a: Array,
    *,
    lower: bool = False,
    alpha: complex = 1.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def omatcopy(
    a: Array,
    *,
    adjoint: bool = False,
    out: Array | None = None,
    alpha: complex = 1.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def gemm(
    a: Array,
    b: Array,
    *,
    adjoint_a: bool = False,
    adjoint_b: bool = False,
    out: Array | None = None,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def gemm_batched(
    a: Array,
    b: Array,
    alphas: Sequence[complex],
    *,
    betas: Sequence[complex] | None = None,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def symm(
    a: Array,
    b: Array,
    *,
    right: bool = False,
    lower: bool = False,
    out: Array | None = None,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def hemm(
    a: Array,
    b: Array,
    *,
    right: bool = False,
    lower: bool = False,
    out: Array | None = None,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def syrk(
    a: Array,
    out: Array,
    *,
    lower: bool = False,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def herk(
    a: Array,
    out: Array,
    *,
    lower: bool = False,
    alpha: float = 1.0,
    beta: float = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def syr2k(
    a: Array,
    b: Array,
    out: Array,
    *,
    lower: bool = False,
    alpha: complex = 1.0,
    beta: complex = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def her2k(
    a: Array,
    b: Array,
    out: Array,
    *,
    lower: bool = False,
    alpha: complex = 1.0,
    beta: float = 0.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def trmm(
    a: Array,
    b: Array,
    *,
    right: bool = False,
    lower: bool = False,
    unit: bool = False,
    adjoint: bool = False,
    alpha: complex = 1.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def trsm(
    a: Array,
    b: Array,
    *,
    right: bool = False,
    lower: bool = False,
    unit: bool = False,
    adjoint: bool = False,
    alpha: complex = 1.0,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def im2col(
    image: Array,
    kernel: _Pair,
    *,
    stride: _Pair = 1,
    padding: _Pair = 0,
    dilation: _Pair = 1,
    out: Array | None = None,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...
def col2im(
    columns: Array,
    image: Array,
    kernel: _Pair,
    *,
    stride: _Pair = 1,
    padding: _Pair = 0,
    dilation: _Pair = 1,
    queue: _Queue = None,
    wait_for: _Events = None,
) -> Array: ...

# The generated part ends here.
