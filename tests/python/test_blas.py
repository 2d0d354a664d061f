import itertools

import hone
import ml_dtypes
import numpy as np
import pytest
from conftest import Device, assert_close

COMPLEX = np.complex64
ORDERS = list(itertools.product("CF", repeat=2))
MATRIX_VIEWS = [lambda x: x[:9, :9], lambda x: x.T[2:11, 1:10]]


def adjoint(x: np.ndarray, applies: bool = True) -> np.ndarray:
    return x.conj().T if applies else x


def triangle(x: np.ndarray, lower: bool) -> np.ndarray:
    return np.tril(x) if lower else np.triu(x)


def stored(x: np.ndarray, kind: str, lower: bool) -> np.ndarray:
    """The triangle of x in the storage that a routine's second letter names. A band has two more diagonals."""
    if kind == "p":
        return x.T[triangle(np.ones(x.shape, bool), lower).T]
    if kind == "b":
        rows = [np.pad(np.diagonal(x, -k), (0, k)) for k in range(3)]
        return np.array(rows if lower else [np.pad(np.diagonal(x, k), (k, 0)) for k in (2, 1, 0)])
    return triangle(x, lower)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, np.float32, np.float64, COMPLEX, np.complex128])
def test_gemm_in_every_type(on: Device, dtype: type) -> None:
    a, b = on.data(7, 5, dtype=dtype), on.data(5, 6, dtype=dtype)
    product = hone.gemm(on.put(a), on.put(b))
    assert product.dtype == dtype
    assert_close(product, a.astype(complex) @ b.astype(complex), 2e-2 if a.itemsize == 2 else 1e-5)


@pytest.mark.parametrize("flags", list(itertools.product([False, True], repeat=2)))
def test_gemm_takes_layouts_from_strides(on: Device, flags: tuple[bool, bool]) -> None:
    for views in itertools.product(MATRIX_VIEWS, repeat=3):
        (a, a_there), (b, b_there) = (on.pair(on.data(12, 13, dtype=COMPLEX), view) for view in views[:2])
        whole = on.data(12, 13, dtype=COMPLEX)
        there = on.put(whole)
        hone.gemm(a_there, b_there, adjoint_a=flags[0], adjoint_b=flags[1], out=views[2](there), alpha=2j, beta=-1)
        views[2](whole)[...] = 2j * adjoint(a, flags[0]) @ adjoint(b, flags[1]) - views[2](whole)
        assert_close(there, whole)


@pytest.mark.parametrize(
    "shapes",
    [((3, 4, 5), (3, 5, 2)), ((4, 5), (3, 5, 2)), ((3, 4, 5), (1, 5, 2)), ((1, 5), (5, 1)), ((4, 1), (1, 3))]
    + [((0, 5), (5, 2)), ((4, 0), (0, 2)), ((0, 4, 5), (5, 2)), ((3, 4, 0), (3, 0, 2))],
)
def test_gemm_broadcasts_and_takes_empty_arrays(on: Device, shapes: tuple) -> None:
    a, b = on.data(*shapes[0]), on.data(*shapes[1])
    assert_close(hone.gemm(on.put(a), on.put(b)), a @ b)


@pytest.mark.parametrize("step", [1, 3, -2])
def test_vectors(on: Device, step: int) -> None:
    x, x_there = on.pair(on.data(40, dtype=COMPLEX), lambda v: v[::step][:11])
    y = on.data(11, dtype=COMPLEX)
    assert_close(hone.dot(x_there, on.put(y)), x @ y)
    assert_close(hone.dotc(x_there, on.put(y)), x.conj() @ y)
    assert_close(hone.nrm2(x_there), np.linalg.norm(x))
    assert_close(hone.asum(x_there), np.sum(abs(x.real) + abs(x.imag)))
    assert_close(hone.axpy(x_there, on.put(y), alpha=np.float32(2)), 2 * x + y)
    assert_close(hone.had(x_there, on.put(y)), x * y)
    assert_close(hone.copy(hone.scal(3j, x_there)), 3j * x)
    other = on.put(y)
    hone.swap(x_there, other)
    hone.rot(x_there, other, 0.6, 0.8)
    assert_close(other, 0.6 * 3j * x - 0.8 * y)
    assert hone.iamax(on.put(y.real)).get() == np.argmax(abs(y.real))
    assert hone.iamin(on.put(y.real)).get() == np.argmin(abs(y.real))


@pytest.mark.parametrize("order", "CF")
def test_general_matrix_and_vector(on: Device, order: str) -> None:
    a, x, y = on.data(5, 7, dtype=COMPLEX), on.data(7, dtype=COMPLEX), on.data(5, dtype=COMPLEX)
    assert_close(hone.gemv(on.put(a, order), on.put(x), out=on.put(y), beta=2), a @ x + 2 * y)
    assert_close(hone.gemv(on.put(a, order), on.put(y), adjoint=True), adjoint(a) @ y)
    assert_close(hone.gemv(on.put(a[:, :0]), on.put(x[:0])), np.zeros(5))
    assert_close(hone.ger(on.put(y), on.put(x), on.put(a, order)), a + np.outer(y, x))
    assert_close(hone.gerc(on.put(y), on.put(x), on.put(a, order)), a + np.outer(y, x.conj()))
    assert_close(hone.omatcopy(on.put(a, order), alpha=2), 2 * a)
    assert_close(hone.omatcopy(on.put(a, order), adjoint=True), adjoint(a))
    band = np.array([[a[j + i - 2, j] if 0 <= j + i - 2 < 5 else 0 for j in range(7)] for i in range(4)], COMPLEX)
    assert_close(hone.gbmv(on.put(band, order), on.put(x), 1, rows=5), np.tril(np.triu(a, -1), 2) @ x)


@pytest.mark.parametrize(("order", "lower"), list(itertools.product("CF", [False, True])))
def test_triangles_in_every_storage(on: Device, order: str, lower: bool) -> None:
    g = np.tril(np.triu(on.data(8, 8, dtype=COMPLEX), -2), 2) + 4 * np.eye(8, dtype=COMPLEX)
    x, y = on.data(8, dtype=COMPLEX), on.data(8, dtype=COMPLEX)

    def call(name: str, *arrays: np.ndarray, **options: object) -> object:
        there = [on.put(stored(each, name[1], lower) if each.ndim == 2 else each, order) for each in arrays]
        return getattr(hone, name)(*there, lower=lower, **options)

    for name in ["symv", "sbmv", "spmv", "hemv", "hbmv", "hpmv"]:
        a = g + (g.T if name[0] == "s" else adjoint(g))
        assert_close(call(name, a, x), a @ x)
    for kind, turns in itertools.product("rbp", [False, True]):
        a = adjoint(triangle(g, lower), turns)
        assert_close(call(f"t{kind}mv", g, x, adjoint=turns), a @ x)
        assert_close(call(f"t{kind}sv", g, x, adjoint=turns), np.linalg.solve(a, x))
    for name in ["syr", "spr", "her", "hpr"]:
        mirror = np.transpose if name[0] == "s" else adjoint
        a, term = g + mirror(g), np.outer(x, mirror(y))
        assert_close(call(name, x, a), stored(a + np.outer(x, mirror(x)), name[1], lower))
        assert_close(call(name + "2", x, y, a), stored(a + term + mirror(term), name[1], lower))


@pytest.mark.parametrize(("orders", "lower"), list(itertools.product(ORDERS, [False, True])))
def test_symmetric_and_triangular_products(on: Device, orders: tuple[str, str], lower: bool) -> None:
    g, b, other = on.data(6, 6, dtype=COMPLEX) + 4 * np.eye(6, dtype=COMPLEX), *on.data(2, 6, 4, dtype=COMPLEX)
    for prefix, mirror in [("sy", np.transpose), ("he", adjoint)]:
        a = g + mirror(g)
        half = on.put(triangle(a, lower), orders[0])
        assert_close(getattr(hone, prefix + "mm")(half, on.put(b, orders[1]), lower=lower), a @ b)
        assert_close(getattr(hone, prefix + "mm")(half, on.put(b.T, orders[1]), lower=lower, right=True), b.T @ a)
        assert_close(
            getattr(hone, prefix + "rk")(on.put(b, orders[1]), half, lower=lower), triangle(b @ mirror(b), lower)
        )
        found = getattr(hone, prefix + "r2k")(on.put(b, orders[1]), on.put(other), half, lower=lower)
        assert_close(found, triangle(b @ mirror(other) + other @ mirror(b), lower))
    for dtype, turns in itertools.product([COMPLEX, np.float32], [False, True]):
        t, rhs = (g, b) if dtype is COMPLEX else (g.real, b.real)
        a = adjoint(triangle(t, lower), turns)
        there = on.put(t, orders[0])
        assert_close(hone.trmm(there, on.put(rhs.T, orders[1]), lower=lower, adjoint=turns, right=True), rhs.T @ a)
        assert_close(hone.trsm(there, on.put(rhs, orders[1]), lower=lower, adjoint=turns), np.linalg.solve(a, rhs))
