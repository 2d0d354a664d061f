from collections.abc import Callable

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pytest


class Device:
    def __init__(self) -> None:
        self.context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
        self.queue = cl.CommandQueue(self.context)
        self.random = np.random.default_rng(1)

    def data(self, *shape: int, dtype: type = np.float32) -> np.ndarray:
        values = self.random.uniform(-1, 1, shape)
        return (values + 1j * self.random.uniform(-1, 1, shape) if np.dtype(dtype).kind == "c" else values).astype(
            dtype
        )

    def put(self, host: np.ndarray, order: str = "C") -> cla.Array:
        return cla.to_device(self.queue, np.array(host, order=order))

    def pair(self, host: np.ndarray, view: Callable) -> tuple[np.ndarray, cla.Array]:
        """The same view of the same numbers, on the host and on the device."""
        return view(host), view(self.put(host))


@pytest.fixture(scope="session")
def shared_device() -> Device:
    return Device()


@pytest.fixture
def on(shared_device: Device) -> Device:
    shared_device.random = np.random.default_rng(1)
    return shared_device


def assert_close(found: cla.Array, expected: object, tolerance: float = 1e-4) -> None:
    assert found.shape == np.shape(expected)
    np.testing.assert_allclose(found.get().astype(np.complex128), expected, rtol=tolerance, atol=tolerance)
