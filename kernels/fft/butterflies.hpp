#pragma once

#include <cstdint>
#include <string_view>

namespace hone::kernels::fft {

/// OpenCL C for `butterfly_RADIX(value* v)`, the forward transform of that many values in place. The text of a
/// radix has one address for as long as the program runs.
std::string_view butterfly_source(int64_t radix);

}  // namespace hone::kernels::fft
