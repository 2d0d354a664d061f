import hone
import numpy as np
import pytest
from conftest import Device, assert_close


@pytest.mark.parametrize(("axes", "order"), [((-1,), "C"), ((1,), "C"), ((0, 2), "F"), ((0, 1, 2), "C")])
def test_complex(on: Device, axes: tuple[int, ...], order: str) -> None:
    x = on.data(4, 6, 5, dtype=np.complex64)
    found = hone.fft(on.put(x, order), axes=axes)
    assert_close(found, np.fft.fftn(x, axes=axes))
    assert hone.ifft(found, axes=axes, out=found) is found
    assert_close(found, x)


@pytest.mark.parametrize(("shape", "axes"), [((3, 8), (1,)), ((7, 2), (0,)), ((4, 6), (0, 1)), ((1, 5), (0, 1))])
def test_real(on: Device, shape: tuple[int, int], axes: tuple[int, ...]) -> None:
    x, there = on.pair(on.data(9, 9, dtype=np.float64), lambda whole: whole[1 : 1 + shape[0], : shape[1]])
    found = hone.rfft(there, axes=axes)
    assert_close(found, np.fft.rfftn(x, axes=axes), 1e-12)
    assert_close(hone.irfft(found, axes=axes, n=shape[axes[-1]]), x, 1e-12)
