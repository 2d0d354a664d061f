#!/usr/bin/env python3
"""Measures how much longer a call takes the host from Python than from C, on a queue that is held back meanwhile."""

import ctypes
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import hone
import numpy as np
import pyopencl as cl
import pyopencl.array

ROOT = Path(__file__).resolve().parent.parent
CALLS, ROUNDS, SIZE = 200, 41, 16
# The library is the one that the package has loaded. Each call gives an event, as it does in Python.
C_LOOPS = f"""
#include <hone/hone.h>
#define LOOP(call) for (int i = 0; i < {CALLS}; ++i) {{ cl_event e; if (call) return 1; clReleaseEvent(e); }} return 0;
#define N {SIZE}
int gemm(cl_command_queue q, cl_mem a, cl_mem b, cl_mem c) {{
  LOOP(hone_sgemm(HONE_ROW_MAJOR, HONE_NO_TRANSPOSE, HONE_NO_TRANSPOSE, N, N, N,
                  1, a, 0, N, b, 0, N, 0, c, 0, N, q, &e))
}}
int axpy(cl_command_queue q, cl_mem a, cl_mem b, cl_mem c) {{ LOOP(hone_saxpy(N, 1, a, 0, 1, c, 0, 1, q, &e)) }}
"""


def microseconds(queue: cl.CommandQueue, loop: Callable[[], object]) -> float:
    gate = cl.UserEvent(queue.context)
    cl.enqueue_barrier(queue, wait_for=[gate])
    start = time.perf_counter()
    loop()
    elapsed = time.perf_counter() - start
    gate.set_status(cl.command_execution_status.COMPLETE)
    queue.finish()
    return 1e6 * elapsed / CALLS


def main() -> None:
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    a, b, c = (pyopencl.array.to_device(queue, np.ones((SIZE, SIZE), np.float32)) for _ in range(3))
    x, y = a[0], c[0]
    objects: list[Any] = [queue, a.base_data, b.base_data, c.base_data]
    handles = [ctypes.c_void_p(each.int_ptr) for each in objects]
    with tempfile.TemporaryDirectory() as folder:
        command = ["cc", "-O2", "-shared", "-fPIC", f"-I{ROOT}/library/include", "-xc", "-", "-o", f"{folder}/loops.so"]
        subprocess.run([*command, f"-L{ROOT}/build/lib", "-lhone", "-lOpenCL"], input=C_LOOPS, text=True, check=True)
        loops = ctypes.CDLL(f"{folder}/loops.so")

    def compare(name: str, from_python: Callable[[], object]) -> None:
        def from_c() -> None:
            if loops[name](*handles) != 0:
                raise RuntimeError(f"{name} failed")

        from_python()
        rounds = [(microseconds(queue, from_c), microseconds(queue, from_python)) for _ in range(ROUNDS)]
        print(name, *(f"{statistics.median(times):.2f}" for times in zip(*rounds, strict=True)), sep=",")

    print("routine,c_us,python_us")
    compare("gemm", lambda: [hone.gemm(a, b, out=c) for _ in range(CALLS)])
    compare("axpy", lambda: [hone.axpy(x, y) for _ in range(CALLS)])


if __name__ == "__main__":
    main()
