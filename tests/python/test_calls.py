"""What all routines share: events, queues, the GIL, errors and stubs."""

import ast
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import hone
import numpy as np
import pyopencl as cl
import pytest
from conftest import Device, assert_close


@pytest.mark.parametrize("through_array", [False, True])
def test_a_call_waits_for_other_queues_without_blocking_the_host(on: Device, through_array: bool) -> None:
    a = on.data(4, 4)
    late, there, out = on.put(np.zeros_like(a)), on.put(a), on.put(a)
    hone.gemm(there.T, late.T, out=out.T).finish()
    gate = cl.UserEvent(on.context)
    try:
        written = cl.enqueue_copy(cl.CommandQueue(on.context), late.data, there.data, wait_for=[gate])
        if through_array:
            late.add_event(written)
        for _ in range(20):
            hone.gemm(there.T, late.T, out=out.T, wait_for=None if through_array else [written])
        assert [event.command_execution_status > 0 for event in out.events] == [True]
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    assert_close(out.with_queue(cl.CommandQueue(on.context)), a @ a)


def test_calls_keep_their_order_on_an_out_of_order_queue(on: Device) -> None:
    queue = cl.CommandQueue(on.context, properties=cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE)
    x, y = on.put(np.ones(100_000, "f")), on.put(np.zeros(100_000, "f"))
    for _ in range(50):
        hone.axpy(x, y, queue=queue)
    assert_close(y, np.full(100_000, 50))


def test_other_threads_run_during_a_call(on: Device) -> None:
    x, asked, ran = on.put(on.data(64)), threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(asked.wait()))
    interval = sys.getswitchinterval()
    # The interpreter then never takes the GIL away by itself.
    sys.setswitchinterval(1e3)
    try:
        other.start()
        asked.set()
        assert any(hone.scal(1, x) is x and ran for _ in range(1_000_000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_errors_name_the_argument_and_the_cause(on: Device) -> None:
    a, b = on.put(on.data(4, 6)), on.put(on.data(6, 6))
    foreign = Device().put(on.data(6, 6))
    for kind, message, call in [
        (TypeError, "b is a ndarray, not a pyopencl", lambda: hone.gemm(a, on.data(6, 6))),
        (TypeError, "b is float64, but a is float32", lambda: hone.gemm(a, on.put(on.data(6, 6, dtype=float)))),
        (TypeError, "x has the dtype int32", lambda: hone.nrm2(on.put(np.ones(3, np.int32)))),
        (TypeError, "alpha is complex", lambda: hone.gemm(a, b, alpha=1j)),
        (TypeError, "rfft takes reals", lambda: hone.fft(a)),
        (TypeError, "queue is not", lambda: hone.gemm(a, b, queue=on.context)),
        (ValueError, "a is 4 x 6 and b is 4 x 6", lambda: hone.gemm(a, a)),
        (ValueError, "x has 2 dimensions, not 1", lambda: hone.nrm2(a)),
        (ValueError, "out has the shape (4, 6), not (6, 6)", lambda: hone.gemm(b, b, out=a)),
        (ValueError, "out overlaps a", lambda: hone.gemm(a, b, out=a)),
        (ValueError, "beta multiplies out", lambda: hone.gemm(a, b, beta=1)),
        (ValueError, "b belongs to another context", lambda: hone.gemm(a, foreign)),
        (ValueError, "no array has a queue", lambda: hone.gemm(a.with_queue(None), b.with_queue(None))),
        (ValueError, "activation is 'tanh'", lambda: hone.matmul(a, b, activation="tanh")),
        (ValueError, "x has no axis 2", lambda: hone.rfft(a, axes=2)),
    ]:
        with pytest.raises(kind, match=re.escape(message)):
            call()


def test_a_missing_database_is_an_error_of_hones(tmp_path: Path) -> None:
    script = f"""
import conftest, hone
hone.set_database({str(tmp_path / "nowhere")!r})
on = conftest.Device()
hone.nrm2(on.put(on.data(3)))"""
    variables = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    failed = subprocess.run([sys.executable, "-c", script], env=variables, capture_output=True, text=True)
    assert re.search("hone.Error: .*nowhere: no such database folder", failed.stderr)


def test_the_stubs_name_every_function_and_argument() -> None:
    stubs = {}
    for node in ast.parse(Path(hone.__file__).with_name("_native.pyi").read_text()).body:
        if isinstance(node, ast.FunctionDef):
            stubs[node.name] = [argument.arg for argument in node.args.args + node.args.kwonlyargs]
        elif isinstance(node, ast.Assign):
            stubs[node.targets[0].id] = stubs[node.value.id]
    functions = {name: each for name, each in vars(hone._native).items() if hasattr(each, "__nb_signature__")}
    assert stubs == {name: re.findall(r"(\w+): ", each.__nb_signature__[0][0]) for name, each in functions.items()}
