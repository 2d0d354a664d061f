#!/usr/bin/env python3
"""Times PyTorch on the convolutions, attention and copies that `hone problems` lists on standard input.

Calls are queued as hone-bench-peers queues them, and f32 is true f32. cuDNN searches for its best algorithm, and
attention takes the fastest back end.
"""

import contextlib
import csv
import sys
import time
from collections.abc import Callable

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

TYPES = {"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32, "f64": torch.float64}


def microseconds(call: Callable[[], object], calls: int) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(calls):
        call()
    torch.cuda.synchronize()
    return 1e6 * (time.perf_counter() - start) / calls


def queued_microseconds(call: Callable[[], object]) -> float:
    microseconds(call, 5)
    calls = min(max(int(20_000 / microseconds(call, 1)), 3), 200)
    return min(microseconds(call, calls) for _ in range(3))


def random_tensor(row: dict[str, str], *sizes: int) -> torch.Tensor:
    return (2 * torch.rand(sizes, device="cuda") - 1).to(TYPES[row["precision"]])


def time_convolution(row: dict[str, str]) -> float:
    def pair(name: str) -> tuple[int, int]:
        return int(row[name + "_h"]), int(row[name + "_w"])

    def data(*sizes: int) -> torch.Tensor:
        layout = torch.channels_last if row["layout"] == "NHWC" else torch.contiguous_format
        return random_tensor(row, *sizes).to(memory_format=layout)

    groups = int(row["groups"])
    images = data(*(int(row[name]) for name in ("batch", "channels", "height", "width")))
    weights = data(int(row["filters"]), int(row["channels"]) // groups, *pair("kernel"))
    stride, padding, dilation = pair("stride"), pair("pad"), pair("dilation")
    return queued_microseconds(lambda: torch.conv2d(images, weights, None, stride, padding, dilation, groups))


def time_attention(row: dict[str, str]) -> float:
    q, k, v = (
        random_tensor(row, *(int(row[name]) for name in ("batch", heads, length, "head_size")))
        for heads, length in (("heads", "queries"), ("kv_heads", "keys"), ("kv_heads", "keys"))
    )

    def call() -> torch.Tensor:
        return torch.nn.functional.scaled_dot_product_attention(
            q, k, v, is_causal=row["causal"] == "yes", enable_gqa=q.shape[1] != k.shape[1]
        )

    times = []
    for backend in SDPBackend.CUDNN_ATTENTION, SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION:
        # Each takes only some problems.
        with sdpa_kernel(backend), contextlib.suppress(RuntimeError):
            times.append(queued_microseconds(call))
    return min(times)


def time_copy(row: dict[str, str]) -> float:
    source, target = random_tensor(row, int(row["n"])), random_tensor(row, int(row["n"]))
    return queued_microseconds(lambda: target.copy_(source))


def main() -> None:
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False
    timers = {"conv": time_convolution, "attention": time_attention, "axpy": time_copy}
    print("tag,pytorch_queued_us")
    with torch.inference_mode():
        for row in csv.DictReader(sys.stdin):
            print(f"{row['tag']},{timers[row['family']](row):.4g}", flush=True)


if __name__ == "__main__":
    main()
