"""What iterative solvers need to stay on the device, and the routines on rotations, batches and windows."""

import hone
import numpy as np
import pytest
from conftest import Device, assert_close


@pytest.mark.parametrize("dtype", [np.float32, np.complex64])
def test_scalars_may_lie_on_the_device(on: Device, dtype: type) -> None:
    x, y = on.data(2, 50, dtype=dtype)
    numbers = on.put(np.zeros(3, dtype))
    product = hone.dotc(on.put(x), on.put(y), out=numbers[2:])
    length = hone.nrm2(on.put(x))
    alpha, beta = np.vdot(x, y), np.linalg.norm(x)
    assert_close(numbers, [0, 0, alpha])
    assert_close(hone.axpby(product, on.put(x), length, on.put(y)), alpha * x + beta * y)
    assert_close(hone.axpby(2, on.put(x), 0, on.put(np.full(50, np.nan, dtype))), 2 * x)
    assert_close(hone.axpy(on.put(x), on.put(y), alpha=product), alpha * x + y)
    assert_close(hone.axpy(on.put(np.full(50, np.nan, dtype)), on.put(y), alpha=numbers[:1]), y)
    assert_close(hone.scal(length, on.put(x)), beta * x)
    assert_close(hone.had(on.put(x), on.put(y), out=on.put(y), alpha=3, beta=product), 3 * x * y + alpha * y)


def test_a_scalar_or_a_result_of_another_kind_is_refused(on: Device) -> None:
    x = on.put(on.data(5))
    with pytest.raises(TypeError, match="alpha is float64"):
        hone.scal(on.put(np.ones(1)), x)
    with pytest.raises(ValueError, match="alpha has 5 elements"):
        hone.scal(x, x)
    with pytest.raises(ValueError, match="overlap"):
        hone.scal(x[1:2], x)
    with pytest.raises(TypeError, match="uint32"):
        hone.iamax(x, out=x[:1])
    with pytest.raises(ValueError, match="one whole element"):
        hone.asum(x, out=x)


def test_a_rotation_is_found_and_applied_on_the_device(on: Device) -> None:
    pair, found = on.put(np.float32([3, 4])), on.put(np.zeros(2, np.float32))
    hone.rotg(pair[:1], pair[1:], found[:1], found[1:])
    x, y = on.put(np.float32([3, 1])), on.put(np.float32([4, 0]))
    hone.rot(x, y, found[:1], found[1:])
    assert_close(x, [5, 0.6])
    assert_close(y, [0, -0.8])

    numbers, rotation = on.put(np.float32([1, 1, 3, 4])), on.put(np.zeros(5, np.float32))
    hone.rotmg(*(numbers[i : i + 1] for i in range(4)), rotation)
    x, y = on.put(np.float32([3])), on.put(np.float32([4]))
    hone.rotm(x, y, rotation)
    assert_close(y, [0])
    assert_close(x, numbers.get()[2:3])
    with pytest.raises(TypeError, match="does not take complex64"):
        hone.rotm(*(on.put(np.zeros(5, np.complex64)) for _ in range(3)))


def test_signed_searches_and_sums(on: Device) -> None:
    x = on.put(np.float32([1, -7, 4, 2]))
    assert [routine(x).get() for routine in (hone.imax, hone.imin, hone.sum)] == [2, 1, 0]


def test_batches_with_their_own_scalars(on: Device) -> None:
    a, b, c = on.data(3, 3, 4, 4)
    alphas = np.float32([1, -2, 3])
    assert_close(hone.axpy_batched(on.put(a[:, 0]), on.put(b[:, 0]), alphas), alphas[:, None] * a[:, 0] + b[:, 0])
    found = hone.gemm_batched(on.put(a), on.put(b).transpose((0, 2, 1)), alphas, betas=[0, 1, 0], out=on.put(c))
    assert_close(found, alphas[:, None, None] * a @ b.transpose(0, 2, 1) + np.float32([0, 1, 0])[:, None, None] * c)


def test_windows_unfold_and_fold(on: Device) -> None:
    image = on.data(2, 5, 6)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(image, ((0, 0), (1, 1), (1, 1))), (2, 3), (1, 2))
    expected = windows[:, ::2, ::2].transpose(0, 3, 4, 1, 2).reshape(12, -1)
    columns = hone.im2col(on.put(image), (2, 3), stride=2, padding=1)
    assert_close(columns, expected)
    folded = hone.col2im(columns, on.put(np.zeros_like(image)), (2, 3), stride=2, padding=1).get()
    assert np.vdot(folded, image) == pytest.approx(np.vdot(expected, expected))
