#!/usr/bin/env python3
"""Draws docs/gemm.png from the output of hone-bench-peers in docs/measurements/. Needs matplotlib."""

import csv
from pathlib import Path

import matplotlib.pyplot as plt

docs = Path(__file__).resolve().parent.parent / "docs"

figure, axes = plt.subplots(figsize=(9, 4.5), layout="constrained")
for precision, marker in {"f16": "^", "f32": "o", "f64": "s", "c32": "D"}.items():
    with open(docs / "measurements" / f"fresh-{precision}.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    times = [float(row["cublas_queued_us"]) for row in rows]
    axes.plot(times, [float(row["over_cublas_queued"]) for row in rows], marker, label=precision, ms=5)
axes.axhline(1, color="black", linewidth=0.8)
axes.set(xscale="log", xlabel="cuBLAS's time for a queued call on an H100 (µs)")
axes.set(ylim=(0, None), ylabel="Hone's speed over cuBLAS")
axes.legend()
figure.savefig(docs / "gemm.png", dpi=100)
