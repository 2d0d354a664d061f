import hone
import ml_dtypes
import numpy as np
import pytest
from conftest import Device, assert_close
from gguf import GGML_QUANT_SIZES, GGMLQuantizationType
from gguf.quants import dequantize

FORMATS = [GGMLQuantizationType[name] for name in ("Q4_0", "Q5_0", "Q8_0", "Q4_K", "Q5_K", "Q6_K")]


def random_blocks(on: Device, kind: GGMLQuantizationType, rows: int, length: int) -> np.ndarray:
    weights, size = GGML_QUANT_SIZES[kind]
    blocks = on.random.integers(0, 256, (rows * length // weights, size), dtype=np.uint8)
    scales = {"Q4_K": [0, 1], "Q5_K": [0, 1], "Q6_K": [104]}.get(kind.name, [0])
    blocks.view(np.float16)[:, scales] = on.data(len(blocks), len(scales)) / (1000 if weights > 32 else 30)
    return blocks.reshape(rows, -1)


def softmax(scores: np.ndarray) -> np.ndarray:
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def attention(q: np.ndarray, k: np.ndarray, v: np.ndarray, mask: np.ndarray | float) -> np.ndarray:
    k, v = (np.repeat(each.astype(float), q.shape[-3] // each.shape[-3], -3) for each in (k, v))
    return softmax(q.astype(float) @ k.swapaxes(-1, -2) / np.sqrt(q.shape[-1]) + mask) @ v


@pytest.mark.parametrize("kind", FORMATS, ids=lambda kind: kind.name)
def test_quantized_weights_are_those_that_gguf_decodes(on: Device, kind: GGMLQuantizationType) -> None:
    blocks = random_blocks(on, kind, 37, 512)
    weights, placed = dequantize(blocks, kind).astype(float), on.put(blocks)
    x = on.data(3, 13, 512)
    assert_close(hone.linear(on.put(x), placed, format=kind), x @ weights.T, 2e-4)
    assert_close(hone.linear(on.put(x[0, 0]), placed[3:], format=kind.name.lower()), weights[3:] @ x[0, 0], 2e-4)


def test_linear_has_the_epilogue_and_any_result(on: Device) -> None:
    blocks, x, bias, old = random_blocks(on, FORMATS[0], 9, 64), on.data(5, 64), on.data(9), on.data(5, 9)
    weights = dequantize(blocks, FORMATS[0])
    out = on.put(old, "F")
    hone.linear(on.put(x), on.put(blocks), format="Q4_0", bias=on.put(bias), activation="relu", out=out, beta=1)
    assert_close(out, np.maximum(x @ weights.T + bias + old, 0))
    assert_close(hone.linear(on.put(x), on.put(weights.astype(np.float16)), math="half"), x @ weights.T, 2e-2)


def test_grouped_heads_are_one_product(on: Device) -> None:
    q, k = on.data(2, 3, 5, 16), on.data(2, 1, 7, 16)
    assert_close(hone.matmul(on.put(q), on.put(k).transpose((0, 1, 3, 2))), q @ k.swapaxes(-1, -2))


def test_attention_reads_a_strided_cache_with_grouped_heads(on: Device) -> None:
    q = on.data(2, 6, 5, 64)
    (k, cached_k), (v, cached_v) = (
        on.pair(on.data(2, 700, 2, 64, dtype=np.float16), lambda cache: cache[:, :600].transpose((0, 2, 1, 3)))
        for _ in range(2)
    )
    causal = np.where(np.arange(600) <= np.arange(595, 600)[:, None], 0, -np.inf).astype(np.float16)
    expected = attention(q, k, v, causal)
    assert_close(hone.attention(on.put(q), cached_k, cached_v, causal=True), expected, 1e-5)
    assert_close(hone.attention(on.put(q), cached_k, cached_v, mask=on.put(causal)), expected, 1e-5)
    hidden = on.put(np.full(600, -np.inf, np.float16))
    assert_close(hone.attention(on.put(q), cached_k, cached_v, mask=hidden), 0 * q, 0)


def test_softmax_takes_a_mask_and_large_scores(on: Device) -> None:
    x, mask = 300 * on.data(2, 3, 50), np.where(on.data(3, 50) > 0, 0, -np.inf).astype(np.float32)
    mask[1] = -np.inf
    with np.errstate(invalid="ignore"):
        expected = np.nan_to_num(softmax(0.5 * x.astype(float) + mask))
    placed = on.put(x)
    assert_close(hone.softmax(placed, scale=0.5, mask=on.put(mask), out=placed), expected)


def test_norms_keep_the_residual_stream_in_place(on: Device) -> None:
    x, residual, weights, bias = on.data(3, 5, 48), on.data(3, 5, 48) + 100, on.data(48), on.data(48)
    total = x.astype(float) + residual
    stream = on.put(residual)
    centred = total - total.mean(-1, keepdims=True)
    found = hone.layer_norm(on.put(x), on.put(weights), on.put(bias), residual=stream, sum=stream)
    assert_close(found, centred / np.sqrt(total.var(-1, keepdims=True) + 1e-5) * weights + bias)
    assert_close(stream, total)
    expected = x / np.sqrt((x * x).mean(-1, keepdims=True) + 0.1) * weights
    assert_close(hone.rms_norm(on.put(x), on.put(weights), eps=0.1), expected)


@pytest.mark.parametrize("halves", [False, True])
def test_rope_turns_pairs_by_their_position(on: Device, halves: bool) -> None:
    x, positions, divisors = on.data(4, 3, 20), np.array([[0], [1], [77], [3000]], np.int32), on.data(8) + 2
    angles = 0.5 * positions[..., None] * 5e5 ** (-np.arange(8) / 8) / divisors
    first, second = (slice(0, 8), slice(8, 16)) if halves else (slice(0, 16, 2), slice(1, 16, 2))
    turned, expected = (x[..., first] + 1j * x[..., second]) * np.exp(1j * angles), x.astype(float)
    expected[..., first], expected[..., second] = turned.real, turned.imag
    placed = on.put(x)
    options = {"base": 5e5, "halves": halves, "rotated": 16, "scale": 0.5, "divisors": on.put(divisors)}
    cache, slots = np.zeros((6, 3, 20), np.float16), np.array([4, -1, 0, 6])
    found = hone.rope(placed, on.put(positions), slots=on.put(slots), out=on.put(cache), **options)
    cache[[4, 0]] = expected[[0, 2]]
    assert_close(found, cache, 2e-3)
    assert_close(hone.rope(placed, on.put(positions), out=placed, **options), expected, 3e-4)


def test_elementwise_routines_broadcast_and_mix_types(on: Device) -> None:
    x, y = on.data(2, 1, 5, 8), on.data(3, 1, 8, dtype=np.float16)
    assert_close(hone.add(on.put(x), on.put(y)), x + y)
    assert_close(hone.multiply(on.put(x), on.put(np.float32(3))), 3 * x)
    both = on.data(5, 16)
    placed = on.put(both)
    hone.activate(placed[:, :8], "silu", times=placed[:, 8:], out=placed[:, :8])
    assert_close(placed, np.hstack([both[:, :8] / (1 + np.exp(-both[:, :8])) * both[:, 8:], both[:, 8:]]))


def test_rows_outside_a_table_are_neither_read_nor_written(on: Device) -> None:
    table, indices = on.data(6, 8), np.array([[5, 0, 6], [-1, 2, 2]])
    expected = np.where(((indices >= 0) & (indices < 6))[..., None], table[indices % 6], np.nan)
    assert_close(hone.gather_rows(on.put(table), on.put(indices)), expected, 0)
    cache, rows = on.data(2, 6, 8, dtype=np.float16), on.data(2, 4, 8)
    placed = hone.scatter_rows(on.put(rows), on.put(np.array([4, -1, 0, 6], np.int32)), on.put(cache))
    cache[:, [4, 0]] = rows[:, [0, 2]]
    hone.scatter_rows(on.put(rows)[:, :0], on.put(np.zeros(0, np.int32)), placed)
    assert_close(placed, cache, 0)


def test_copies_round_once_and_keep_every_bit(on: Device) -> None:
    bits = np.arange(1 << 16, dtype=np.uint16)
    assert np.array_equal(hone.copy(on.put(bits.view(np.float16))[::-1]).get().view(np.uint16), bits[::-1])
    # Just past the ties of both 16-bit types, where rounding to f32 first would err.
    near = np.array([1 + 2.0**-11 + 2.0**-40, 1 + 2.0**-8 + 2.0**-40, 1e300, -0.0])
    assert hone.copy(on.put(near), dtype=np.float16).get().tolist() == [1 + 2.0**-10, 1 + 2.0**-8, np.inf, 0]
    assert hone.copy(on.put(near), dtype=ml_dtypes.bfloat16).get().tolist() == [1, 1 + 2.0**-7, np.inf, 0]


def test_copy_takes_any_rank_and_strides(on: Device) -> None:
    for dtype in (np.float32, np.complex64):
        for _ in range(4):
            steps = tuple(slice(None, None, int(step)) for step in on.random.choice([1, 2, -1], 6))
            order = tuple(int(axis) for axis in on.random.permutation(6))
            host, placed = on.pair(
                on.data(3, 4, 2, 5, 3, 4, dtype=dtype), lambda a, s=steps, o=order: a[s].transpose(o)
            )
            assert_close(hone.copy(placed), host, 0)


def test_blas_takes_any_layout_and_shape(on: Device) -> None:
    (a, placed_a), (b, placed_b) = (on.pair(on.data(2, 8, 8), lambda m: m[::-1, ::2, ::2]) for _ in range(2))
    whole = on.data(2, 8, 8)
    placed = on.put(whole)
    out = placed[:, 1::2, ::-2]
    assert hone.gemm(placed_a, placed_b, out=out, beta=1) is out
    whole[:, 1::2, ::-2] += a @ b
    assert hone.axpy(placed_a, out, alpha=2) is out
    whole[:, 1::2, ::-2] += 2 * a
    hone.scal(3, placed)
    assert_close(placed, 3 * whole)
    hone.swap(placed_a, out)
    assert_close(hone.copy(out), a)
    assert_close(hone.had(placed_b, placed_b), b * b)
    images, filters = on.data(1, 2, 6, 6), on.data(3, 2, 1, 1)
    expected = np.einsum("bchw,fc->bfhw", images[..., ::2], filters[..., 0, 0])
    assert_close(hone.conv(on.put(images)[..., ::2], on.put(filters)), expected)


def test_what_cannot_be_done_is_named(on: Device) -> None:
    x, square, bytes_ = on.put(on.data(2, 4, 16)), on.put(on.data(4, 4)), on.put(np.zeros((4, 20), np.uint8))
    three, other = on.put(on.data(3, 4, 16)), on.put(on.data(3, 4, 16))
    for kind, message, call in [
        (ValueError, "y is 4 x 4, where 2 x 4 x 16 is needed", lambda: hone.add(x, square)),
        (ValueError, "overlaps", lambda: hone.copy(square.T, out=square)),
        (ValueError, "out overlaps sum", lambda: hone.rms_norm(three, sum=other, out=other)),
        (ValueError, "do not divide", lambda: hone.attention(three, x, x)),
        (ValueError, "not a multiple of 8", lambda: hone.attention(square, square, square)),
        (ValueError, "overlaps", lambda: hone.attention(x, x, x, out=x)),
        (ValueError, "which have 18 bytes", lambda: hone.linear(x, bytes_, format="Q4_0")),
        (ValueError, "not one of Q4_0, Q5_0", lambda: hone.linear(x, bytes_, format="Q2_K")),
        (TypeError, "not int32 or int64", lambda: hone.gather_rows(square, square)),
        (TypeError, "out is float16", lambda: hone.copy(square, out=on.put(on.data(4, 4, dtype=np.float16)))),
    ]:
        with pytest.raises(kind, match=message):
            call()
