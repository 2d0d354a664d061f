#!/usr/bin/env python3
"""Times cuDNN through PyTorch on the convolutions that `hone problems` lists on standard input.

Calls are queued as hone-bench-peers queues them, cuDNN searches for its best algorithm, and f32 is true f32.
"""

import csv
import sys
import time
from collections.abc import Callable

import torch

TYPES = {"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32, "f64": torch.float64}


def microseconds(call: Callable[[], object], calls: int) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(calls):
        call()
    torch.cuda.synchronize()
    return 1e6 * (time.perf_counter() - start) / calls


def queued_microseconds(row: dict[str, str]) -> float:
    def pair(name: str) -> tuple[int, int]:
        return int(row[name + "_h"]), int(row[name + "_w"])

    def data(*sizes: int) -> torch.Tensor:
        layout = torch.channels_last if row["layout"] == "NHWC" else torch.contiguous_format
        return (2 * torch.rand(sizes, device="cuda") - 1).to(TYPES[row["precision"]], memory_format=layout)

    groups = int(row["groups"])
    images = data(*(int(row[name]) for name in ("batch", "channels", "height", "width")))
    weights = data(int(row["filters"]), int(row["channels"]) // groups, *pair("kernel"))
    stride, padding, dilation = pair("stride"), pair("pad"), pair("dilation")

    def call() -> torch.Tensor:
        return torch.conv2d(images, weights, None, stride, padding, dilation, groups)

    microseconds(call, 5)
    calls = min(max(int(20_000 / microseconds(call, 1)), 3), 200)
    return min(microseconds(call, calls) for _ in range(3))


def main() -> None:
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False
    print("tag,cudnn_queued_us")
    with torch.inference_mode():
        for row in csv.DictReader(sys.stdin):
            print(f"{row['tag']},{queued_microseconds(row):.4g}", flush=True)


if __name__ == "__main__":
    main()
