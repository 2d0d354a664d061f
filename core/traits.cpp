#include "core/traits.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace hone {
namespace {

struct VendorFacts {
  std::string_view vendor;
  int64_t simd_width, registers;
  bool fast_local_memory;
  /// Intel counts each execution unit, of which about 16 share one work-group's local memory.
  int64_t reported_per_unit = 1;
  bool ample_local_memory = false;
};

constexpr std::array<VendorFacts, 7> kVendors = {{
    {"NVIDIA", 32, 255, true, 1, true},
    {"AMD", 64, 255, true},
    {"Intel", 8, 128, true, 16},
    {"Apple", 32, 128, true},
    {"Qualcomm", 64, 96, false},
    {"ARM", 16, 64, false},
    {"Imagination", 32, 64, false},
}};

// A device that allows work-groups this large has many registers and much local memory.
constexpr int64_t kLargeGroup = 1024;

VendorFacts facts_of(const Device& device) {
  if (device.is_cpu()) return {"", 1, 255, false};
  const auto known = std::ranges::find(kVendors, device.identity.vendor, &VendorFacts::vendor);
  const bool is_large = device.max_group_size >= kLargeGroup;
  return known != kVendors.end() ? *known : VendorFacts{"", 32, is_large ? 255 : 128, true, 1, is_large};
}

}  // namespace

Traits::Traits(const Device& device) {
  const VendorFacts facts = facts_of(device);
  compute_units = std::max<int64_t>(1, device.compute_units / facts.reported_per_unit);
  simd_width = device.simd_width > 0 ? device.simd_width : facts.simd_width;
  registers = facts.registers;
  fast_local_memory = facts.fast_local_memory && device.has_local_memory;
  ample_local_memory = fast_local_memory && facts.ample_local_memory;
}

int64_t vector_width(const Device& device, Precision precision) {
  const int64_t bytes = device.vector_bytes >= 64 ? 64 : device.vector_bytes == 16 ? 16 : 32;
  return bytes / (needs_fp64(precision) ? 8 : 4);
}

std::string trait_words(const Device& device) {
  if (device.is_cpu()) return device.vector_bytes > 0 ? formatted("cpu vector={}", device.vector_bytes) : "cpu";
  const Traits traits(device);
  return formatted("simd={} registers={} local={}{}{}", traits.simd_width, traits.registers,
                   traits.fast_local_memory ? "fast" : "slow", device.features.empty() ? "" : " ",
                   join(device.features, " "));
}

bool has_traits(const Device& device, std::string_view words) {
  const std::string own = ' ' + trait_words(device) + ' ';
  return std::ranges::all_of(split(words),
                             [&](std::string_view word) { return contains(own, formatted(" {} ", word)); });
}

}  // namespace hone
