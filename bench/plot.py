#!/usr/bin/env python3
"""Draws docs/gemm.png from the output of hone-bench-peers in docs/measurements/. Needs matplotlib."""

import csv
from pathlib import Path

import matplotlib.pyplot as plt

docs = Path(__file__).resolve().parent.parent / "docs"


def rows(precision: str) -> list[dict[str, str]]:
    with open(docs / "measurements" / f"reference-{precision}.csv", newline="") as file:
        return list(csv.DictReader(file))


figure, axes = plt.subplots(figsize=(9, 6.5), layout="constrained")
shapes = [row["problem"] for row in rows("f32")]
for precision, marker in {"f32": "o", "f64": "s", "f16": "^", "c32": "D"}.items():
    axes.plot([float(row["over_cublas"]) for row in rows(precision)], shapes, marker, label=f"Hone {precision}", ms=5)
clblast = [float(row["cublas_us"]) / float(row["clblast_us"]) for row in rows("f32")]
axes.plot(clblast, shapes, "x", color="grey", label="CLBlast f32")
axes.axvline(1, color="black", linewidth=0.8)
axes.set(xlabel="Speed relative to cuBLAS on an H100", xlim=(0, None))
axes.invert_yaxis()
axes.grid(axis="y", color="0.92")
axes.legend()
figure.savefig(docs / "gemm.png", dpi=100)
