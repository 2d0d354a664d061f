#ifndef HONE_STANDALONE_LOOKUP_V2
#define HONE_STANDALONE_LOOKUP_V2

#include <tuple>

namespace hone::standalone {

/// Which devices' measurements a row comes from.
using Match = DeviceMatch;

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

/// Whether a row's group has the device. The part that names the group has to be given; the others may be left out.
inline bool applies(Match match, const Device& stored, const Device& asked) {
  const Device group = group_of(asked, match);
  const auto agrees = [&](Match level, std::string_view left, std::string_view right) {
    return left == right || (level != match && (left.empty() || right.empty()));
  };
  return agrees(Match::exact, stored.name, group.name) && agrees(Match::architecture, stored.architecture, group.architecture) &&
         (match == Match::exact || (agrees(Match::vendor, stored.vendor, group.vendor.substr(0, stored.vendor.size())) &&
                                     agrees(Match::type, stored.type, group.type)));
}

/// The narrowest group that has the device, and in it the nearest measured size. Null if the precision has no rows.
template <typename Rows, std::size_t Axes>
const typename Rows::value_type* find(const Rows& rows, const Device& device, std::string_view precision,
                                      const std::array<long long, Axes>& sizes) {
  const std::string plain_name = naming::plain_device_name(device.name);
  const std::string_view vendor = naming::implied_vendor(device.vendor);
  const Device asked = {plain_name, device.architecture, vendor.empty() ? device.vendor : vendor, device.type};
  std::array<long long, Axes> wanted = sizes;
  for (long long& size : wanted) size = std::max(size, 0LL);
  const auto remoteness = [&](const auto& row) {
    int unmatched = 0;
    for (std::size_t axis = 0; axis != Axes; ++axis) unmatched += (wanted[axis] > 0) != (row.sizes[axis] > 0);
    return std::make_tuple(row.match, unmatched, hone::distance(row.sizes, wanted));
  };
  const typename Rows::value_type* best = nullptr;
  for (const auto& row : rows) {
    if (row.precision == precision && applies(row.match, row.device, asked) && (best == nullptr || remoteness(row) < remoteness(*best)))
      best = &row;
  }
  return best;
}

}  // namespace hone::standalone

#endif
