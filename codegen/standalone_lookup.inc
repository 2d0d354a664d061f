#ifndef HONE_STANDALONE_LOOKUP_V2
#define HONE_STANDALONE_LOOKUP_V2

#include <array>
#include <cmath>
#include <cstddef>

namespace hone::standalone {

/// Which devices' measurements a row comes from.
enum class Match { device, architecture, vendor, type, global };

/// Only the name is needed. The other parts find a default for a device that was not tuned.
struct Device {
  std::string_view name = {}, architecture = {}, vendor = {}, type = {};
};

struct Value {
  std::string_view name, text;
  /// 0 unless the text is an integer; true and false are 1 and 0.
  long long number;
};

template <std::size_t Axes, std::size_t Parameters>
struct Row {
  Match match;
  std::string_view precision;
  Device device;
  /// All 0 in the row that is best over all sizes.
  std::array<long long, Axes> sizes;
  std::array<Value, Parameters> values;

  /// A parameter that the row lacks has empty text.
  constexpr Value operator[](std::string_view parameter) const {
    for (const Value& value : values) {
      if (value.name == parameter) return value;
    }
    return {parameter, {}, 0};
  }
};

inline bool applies(Match match, const Device& stored, const Device& asked, std::string_view plain_name) {
  const auto agrees = [](std::string_view left, std::string_view right) { return left.empty() || right.empty() || left == right; };
  switch (match) {
    case Match::device: return stored.name == plain_name && agrees(stored.architecture, asked.architecture);
    case Match::architecture: return stored.architecture == asked.architecture && agrees(stored.vendor, asked.vendor);
    case Match::vendor: return asked.vendor.substr(0, stored.vendor.size()) == stored.vendor && agrees(stored.type, asked.type);
    case Match::type: return stored.type == asked.type;
    default: return true;
  }
}

/// The narrowest group that has the device, and in it the nearest measured size. Null if the precision has no rows.
template <typename Rows, std::size_t Axes>
const typename Rows::value_type* find(const Rows& rows, const Device& device, std::string_view precision,
                                      const std::array<long long, Axes>& sizes) {
  const std::string plain_name = naming::plain_device_name(device.name);
  const typename Rows::value_type* best = nullptr;
  double best_distance = 0;
  for (const auto& row : rows) {
    if (row.precision != precision || !applies(row.match, row.device, device, plain_name)) continue;
    double distance = 0;
    for (std::size_t axis = 0; axis != Axes; ++axis) {
      if ((sizes[axis] > 0) != (row.sizes[axis] > 0)) {
        distance += 1e6;
      } else if (sizes[axis] > 0) {
        distance += std::abs(std::log(static_cast<double>(sizes[axis]) / static_cast<double>(row.sizes[axis])));
      }
    }
    if (best == nullptr || row.match < best->match || (row.match == best->match && distance < best_distance)) {
      best = &row;
      best_distance = distance;
    }
  }
  return best;
}

}  // namespace hone::standalone

#endif
