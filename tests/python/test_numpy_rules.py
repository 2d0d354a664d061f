import hone
import numpy as np
import pytest
from conftest import Device, assert_close


@pytest.mark.parametrize(("left", "right"), [((2, 3), (2, 3)), ((2, 1), (3,)), ((2, 1, 3), (4, 1)), ((), (2, 1, 1))])
def test_batches_of_any_depth_broadcast(on: Device, left: tuple[int, ...], right: tuple[int, ...]) -> None:
    a, b = on.data(*left, 4, 5), on.data(*right, 5, 6)
    assert_close(hone.gemm(on.put(a), on.put(b)), a @ b)
    assert_close(hone.matmul(on.put(a), on.put(b), activation="relu"), np.maximum(a @ b, 0))


def test_a_new_result_lies_by_rows(on: Device) -> None:
    a, b = on.data(8, 8), on.data(8, 8)
    assert_close(hone.symm(on.put(a + a.T), on.put(b).T) + on.put(b), (a + a.T) @ b.T + b)


def test_an_index_counts_along_a_reversed_view(on: Device) -> None:
    assert hone.iamax(on.put(np.float32([9, 1, 9, 2]))[::-1]).get() == 1


def test_one_row_may_have_a_bias_of_its_own(on: Device) -> None:
    a, b, bias = on.data(1, 3), on.data(3, 5), on.data(1, 1)
    assert_close(hone.matmul(on.put(a), on.put(b), bias=on.put(bias)), a @ b + bias)


def test_images_of_one_channel_keep_their_layout(on: Device) -> None:
    images, weights = on.data(2, 6, 6, 1), on.data(4, 3, 3, 1)
    nhwc = hone.conv(on.put(images).transpose((0, 3, 1, 2)), on.put(weights).transpose((0, 3, 1, 2)))
    nchw = hone.conv(on.put(images.reshape(2, 1, 6, 6)), on.put(weights.reshape(4, 1, 3, 3)))
    assert nchw.flags.c_contiguous
    assert_close(nhwc.transpose((0, 2, 3, 1)), nchw.get().transpose(0, 2, 3, 1))


def test_messages_name_what_the_caller_gave(on: Device) -> None:
    with pytest.raises(ValueError, match="x has 2 dimensions"):
        hone.iamax(on.put(on.data(4, 4)))
    with pytest.raises(ValueError, match="n has to be 18 or 19, not 12"):
        hone.irfft(on.put(on.data(10, dtype=np.complex64)), n=12)
