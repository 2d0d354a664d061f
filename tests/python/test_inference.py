import hone
import numpy as np
import pytest
from conftest import Device, assert_close


def test_matmul_with_bias_and_activation(on: Device) -> None:
    a, b, per_column, per_row = on.data(2, 5, 8), on.data(6, 8), on.data(6), on.data(5, 1)
    found = hone.matmul(on.put(a), on.put(b).T, bias=on.put(per_column), activation="relu")
    assert_close(found, np.maximum(a @ b.T + per_column, 0))
    sums = a[0] @ b.T + per_row
    out = on.put(np.zeros_like(sums), "F")
    assert hone.matmul(on.put(a[0]), on.put(b).T, bias=on.put(per_row), activation="silu", out=out) is out
    assert_close(out, sums / (1 + np.exp(-sums)))


def test_a_product_takes_the_gate_in_its_result(on: Device) -> None:
    x, weights, gate = on.data(5, 8), on.data(6, 8), on.data(5, 6)
    found = hone.linear(on.put(x), on.put(weights), activation="swiglu", out=on.put(gate), beta=1)
    assert_close(found, gate / (1 + np.exp(-gate)) * (x @ weights.T))
    with pytest.raises(ValueError, match="beta is 0"):
        hone.linear(on.put(x), on.put(weights), activation="swiglu")


def test_matmul_mixes_types(on: Device) -> None:
    a, b = on.data(5, 8, dtype=np.float16), on.data(8, 6, dtype=np.float16)
    for found in (hone.matmul(on.put(a), on.put(b), dtype=np.float32), hone.matmul(on.put(a), on.put(b.astype("f")))):
        assert found.dtype == np.float32
        assert_close(found, a.astype(float) @ b.astype(float), 1e-5)


@pytest.mark.parametrize("channels_last", [False, True])
def test_conv(on: Device, channels_last: bool) -> None:
    images, weights, bias = on.data(2, 4, 9, 8), on.data(6, 2, 3, 2), on.data(6)
    padded = np.pad(images, [(0, 0), (0, 0), (1, 1), (1, 1)])
    windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), (2, 3))[:, :, ::2, :, :, ::2]
    sums = np.einsum("ngchwrs,gfcrs->ngfhw", windows.reshape(2, 2, 2, 5, 8, 3, 2), weights.reshape(2, 3, 2, 3, 2))
    expected = np.maximum(sums.reshape(2, 6, 5, 8) + bias[:, None, None], 0)

    there, back = ((0, 2, 3, 1), (0, 3, 1, 2)) if channels_last else ((0, 1, 2, 3),) * 2
    operands = [on.put(each.transpose(there)).transpose(back) for each in (images, weights)]
    found = hone.conv(
        *operands, stride=(2, 1), padding=1, dilation=(1, 2), groups=2, bias=on.put(bias), activation="relu"
    )
    assert found.shape == expected.shape
    assert_close(found.transpose(there), expected.transpose(there))
