// Descriptions only: nothing runs on them.
#pragma once

#include "core/device.hpp"

namespace hone::test {

Device made_up_gpu(const std::string& name = "Test GPU");
Device made_up_nvidia_gpu();
Device made_up_intel_gpu();
/// With images, and local memory that does not pay.
Device made_up_phone_gpu();
Device made_up_cpu();

}  // namespace hone::test
