"""Hone's BLAS, convolution and FFT on pyopencl arrays, and its tuner for your own kernels."""

from hone._native import *  # noqa: F403
from hone._native import __version__ as __version__
from hone.tuning import run_kernel as run_kernel
from hone.tuning import tune as tune
from hone.tuning import tune_function as tune_function

# As Kernel Tuner's scripts call it.
tune_kernel = tune
