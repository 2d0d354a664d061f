// What the two halves of `hone lookup` share.
#pragma once

#include "cli/command.hpp"
#include "core/matching.hpp"
#include "runtime/opencl/devices.hpp"

namespace hone::cli {

std::string device_reason(DeviceMatch match);

/// The device that --device names, if it is present. Without that option, there has to be one.
std::optional<cl::Device> present_device(const Arguments& arguments);
[[noreturn]] void refuse_device(const Arguments& arguments);

/// Whether --family names one that Hone has no kernels for, such as CLBlast's or an imported one.
bool names_other_family(const Arguments& arguments);
/// Prints the parameters that such a family gets on the device.
int look_up_default(const Arguments& arguments);

}  // namespace hone::cli
