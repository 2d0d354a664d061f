#!/usr/bin/env python3
"""Continues a list of token numbers with a Llama model from a GGUF file. Needs the package gguf."""

import argparse
from pathlib import Path

import hone
import numpy as np
import pyopencl as cl
from gguf import GGUFReader
from gguf.quants import dequantize
from pyopencl.array import Array, empty, to_device


def by_heads(rows: Array, head_size: int) -> Array:
    """A view of (tokens, heads x size) as (heads, tokens, size)."""
    view: Array = rows.reshape(len(rows), -1, head_size).transpose((1, 0, 2))  # type: ignore[no-untyped-call]
    return view


class Llama:
    def __init__(self, file: Path, queue: cl.CommandQueue, context_length: int) -> None:
        reader = GGUFReader(file)
        if reader.fields["general.architecture"].contents() != "llama":
            raise SystemExit(f"{file} is not a Llama model")
        self.queue = queue
        self.settings = {name: field.contents() for name, field in reader.fields.items() if name.startswith("llama.")}
        self.tensors = {tensor.name: tensor for tensor in reader.tensors}
        self.weights = {name: to_device(queue, np.array(tensor.data)) for name, tensor in self.tensors.items()}
        self.head_size = self.settings["llama.embedding_length"] // self.settings["llama.attention.head_count"]
        cache = (self.settings["llama.attention.head_count_kv"], context_length, self.head_size)
        layers = range(self.settings["llama.block_count"])
        self.caches = [[empty(queue, cache, np.float16) for _ in "kv"] for _ in layers]
        self.end = 0

    def linear(self, x: Array, name: str, add_to: Array | None = None) -> Array:
        weights, kind = self.weights[f"{name}.weight"], self.tensors[f"{name}.weight"].tensor_type
        blocks = kind if weights.dtype == np.uint8 else None
        return hone.linear(x, weights, format=blocks, out=add_to, beta=0 if add_to is None else 1)

    def norm(self, x: Array, name: str) -> Array:
        epsilon = self.settings["llama.attention.layer_norm_rms_epsilon"]
        return hone.rms_norm(x, self.weights[f"{name}.weight"], eps=epsilon)

    def attend(self, x: Array, layer: int, positions: Array) -> Array:
        q, k, v = (by_heads(self.linear(x, f"blk.{layer}.attn_{name}"), self.head_size) for name in "qkv")
        base, divisors = self.settings.get("llama.rope.freq_base", 10000), self.weights.get("rope_freqs.weight")
        for turned in q, k:
            hone.rope(turned, positions, base=base, divisors=divisors, out=turned)
        pairs = zip((k, v), self.caches[layer], strict=True)
        keys, values = (hone.scatter_rows(rows, positions, cache)[:, : self.end] for rows, cache in pairs)
        mixed: Array = empty(self.queue, (len(x), len(q) * self.head_size), np.float32)
        hone.attention(q, keys, values, causal=True, out=by_heads(mixed, self.head_size))
        return mixed

    def logits_after(self, tokens: list[int]) -> np.ndarray:
        table = self.tensors["token_embd.weight"]
        x = to_device(self.queue, dequantize(table.data[tokens], table.tensor_type))
        positions = to_device(self.queue, np.arange(self.end, self.end + len(tokens), dtype=np.int32))
        self.end += len(tokens)
        for layer in range(len(self.caches)):
            block = f"blk.{layer}"
            self.linear(self.attend(self.norm(x, f"{block}.attn_norm"), layer, positions), f"{block}.attn_output", x)
            normed = self.norm(x, f"{block}.ffn_norm")
            gate, up = self.linear(normed, f"{block}.ffn_gate"), self.linear(normed, f"{block}.ffn_up")
            self.linear(hone.activate(gate, "silu", times=up, out=gate), f"{block}.ffn_down", x)
        head = "output" if "output.weight" in self.weights else "token_embd"
        return np.asarray(self.linear(self.norm(x[-1], "output_norm"), head).get())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("tokens", type=int, nargs="+")
    parser.add_argument("--count", type=int, default=16, help="how many tokens to add")
    given = parser.parse_args()
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    model, tokens = Llama(given.model, queue, len(given.tokens) + given.count), given.tokens
    for _ in range(given.count):
        tokens = [int(model.logits_after(tokens).argmax())]
        print(tokens[0], end=" ", flush=True)
    print()


if __name__ == "__main__":
    main()
