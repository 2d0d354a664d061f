#pragma once

#include "core/routine.hpp"

namespace hone::kernels::fft {

/// Routine::expect for a transform. As in FFTW, a backward real one ignores the imaginary parts that must be 0.
Expectation expected_transform(const Problem& problem, double scale, const InputReader& input, double effort);

}  // namespace hone::kernels::fft
