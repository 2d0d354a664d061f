// How near a measurement is to a question: by device, and by size.
// Standalone headers carry a copy of this file, so it is C++17 and uses the standard library alone.
#ifndef HONE_MATCHING_V1
#define HONE_MATCHING_V1

#include <array>
#include <cmath>
#include <cstddef>

namespace hone {

/// The groups that a device belongs to, narrowest first.
enum class DeviceMatch : unsigned char { exact, architecture, vendor, type, global, none };

inline constexpr std::array kDeviceMatches = {DeviceMatch::exact, DeviceMatch::architecture, DeviceMatch::vendor,
                                              DeviceMatch::type, DeviceMatch::global};

/// The identity with the parts that such a group ignores left empty.
template <typename Named>
Named group_of(Named device, DeviceMatch match) {
  if (match >= DeviceMatch::architecture) device.name = "";
  if (match >= DeviceMatch::vendor) device.architecture = "";
  if (match >= DeviceMatch::type) device.vendor = "";
  if (match >= DeviceMatch::global) device.type = "";
  return device;
}

/// How unlike two problems' sizes are, in doublings.
template <typename Size, std::size_t Axes>
double distance(const std::array<Size, Axes>& left, const std::array<Size, Axes>& right) {
  double sum = 0;
  for (std::size_t axis = 0; axis != Axes; ++axis) {
    const double doublings = std::log2((static_cast<double>(left[axis]) + 1) / (static_cast<double>(right[axis]) + 1));
    sum += doublings * doublings;
  }
  return std::sqrt(sum);
}

}  // namespace hone

#endif
