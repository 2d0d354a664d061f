"""libhone_blas under NumPy, and under a program for CLBlast's Netlib API."""

import os
import subprocess
import sys
from pathlib import Path

import hone
import pytest

PACKAGE = Path(hone.__file__).parent
LIBRARIES = [each for each in (PACKAGE, PACKAGE.parents[1] / "lib") if (each / "libhone_blas.so").exists()]
pytestmark = pytest.mark.skipif(not LIBRARIES, reason="only Linux has libhone_blas")


def run_offloaded(script: str, log: Path) -> list[str]:
    """Returns the family of each call that reached the device."""
    library = str(LIBRARIES[0] / "libhone_blas.so")
    variables = {"LD_PRELOAD": library, "HONE_OFFLOAD": "always", "HONE_LOG": str(log)}
    ran = subprocess.run([sys.executable, "-Werror", "-c", script], env=os.environ | variables, capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"")
    return [line.removeprefix("# ").split()[1] for line in log.read_text().splitlines()]


def test_numpy_runs_unchanged(tmp_path: Path) -> None:
    script = """
import numpy as np
a, b = np.random.default_rng(1).uniform(-1, 1, (2, 40, 50))
z = (a[0] + 1j * a[1]).astype(np.complex64)
for found, expected in [
    (a[:30, 5:] @ b[:, 5:].T, np.einsum("ik,jk", a[:30, 5:], b[:, 5:])),
    (a @ a.T, np.einsum("ik,jk", a, a)),
    (a @ b[0], (a * b[0]).sum(1)),
    (np.vdot(z, z), (abs(z) ** 2).sum()),
]:
    np.testing.assert_allclose(found, expected, atol=1e-4)
"""
    assert set(run_offloaded(script, tmp_path / "log")) >= {"gemm", "syrk", "gemv", "dot"}


def test_functions_that_only_clblast_has(tmp_path: Path) -> None:
    script = """
import ctypes
blas, real = ctypes.CDLL(None), ctypes.c_float
def floats(*values): return (real * len(values))(*values)
x, y, z = floats(1, -5, 3, 4), floats(2, 2, 2, -1), floats(1, 1, 1, 1)
blas.cblas_shad(4, real(2), x, 1, y, 1, real(3), z, 1)
assert list(z) == [7, -17, 15, -5]
blas.cblas_ssum.restype = real
assert (blas.cblas_ssum(4, x, 1), blas.cblas_ismax(4, x, 1), blas.cblas_isamin(2, x, 2)) == (3, 3, 0)
blas.cblas_somatcopy(101, 112, 2, 2, real(1), x, 2, z, 2)
assert list(z) == [1, 3, -5, 4]
image, columns = floats(*range(6)), floats(*range(8))
windows = (141, 1, 2, 3, 2, 2, 0, 0, 1, 1, 1, 1)
blas.cblas_sim2col(*windows, image, columns)
assert list(columns) == [0, 1, 1, 2, 3, 4, 4, 5]
blas.cblas_scol2im(*windows, columns, image)
assert list(image) == [0, 3, 4, 6, 12, 10]
"""
    assert set(run_offloaded(script, tmp_path / "log")) == {"axpy", "dot", "omatcopy", "im2col", "col2im"}
