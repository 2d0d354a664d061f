// Descriptions only: nothing runs on them.
#pragma once

#include "core/device.hpp"

namespace hone::test {

Device made_up_gpu(const std::string& name = "Test GPU");
Device made_up_nvidia_gpu();
Device made_up_cpu();

}  // namespace hone::test
