#pragma once

#include <vector>

#include "core/device.hpp"
#include "runtime/opencl/opencl.hpp"

namespace hone {

/// The devices of all platforms. Throws if there is none.
std::vector<cl::Device> all_devices();

/// All but the features, which take probing.
Device describe(const cl::Device& handle);
std::vector<Device> describe(const std::vector<cl::Device>& handles);

/// See choose_device().
cl::Device find_device(std::string_view selector);

}  // namespace hone
