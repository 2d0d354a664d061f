import gc
import time

import hone
import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pyopencl.tools
import pytest
from conftest import Device, assert_close


def test_a_pool_gets_inputs_and_hidden_copies_back_only_when_the_call_has_ended(on: Device) -> None:
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(on.queue))
    a, b = on.data(9, 9, dtype=np.complex64), on.data(9, 9, dtype=np.complex64)
    a = a + a.conj().T
    by_columns, right = cla.to_device(on.queue, np.asfortranarray(a), allocator=pool), on.put(b)
    gate = cl.UserEvent(on.context)
    product = hone.hemm(by_columns, right, wait_for=[gate])
    del by_columns
    gc.collect()
    free_blocks = pool.held_blocks
    gate.set_status(cl.command_execution_status.COMPLETE)
    assert free_blocks == 0
    assert_close(product, a @ b)
    for _ in range(6000):
        if pool.held_blocks < 2:
            time.sleep(0.01)
    assert pool.held_blocks == 2


def test_an_output_may_overlap_an_input_only_element_for_element(on: Device) -> None:
    host = on.data(8, 8)
    a, b, stack = on.put(host), on.put(host), on.put(on.data(3, 3, 4, 4))
    for call in (
        lambda: hone.gemm(a[:4], b, out=a[1:5]),
        lambda: hone.omatcopy(a[:-1], out=a[1:]),
        lambda: hone.copy(a[0][::-1], out=a[0]),
        lambda: hone.syr(a[0], a),
        lambda: hone.matmul(b, b, bias=a[0], out=a),
        lambda: hone.gemm(stack[:2, :2], b[:4, :4], out=stack[1:, :2]),
    ):
        with pytest.raises(ValueError, match="overlap"):
            call()
    assert_close(a, host)
    row = a[0]
    assert_close(hone.had(row, b[1], out=row), host[0] * host[1])


def test_release_frees_a_context_and_later_calls_still_work(on: Device) -> None:
    context = cl.Context(on.context.devices)
    queue = cl.CommandQueue(context)
    x = cla.to_device(queue, on.data(5))
    hone.scal(2, x).finish()
    before = context.reference_count
    hone.release(context)
    assert context.reference_count < before
    hone.release()
    assert_close(hone.copy(x), x.get())
