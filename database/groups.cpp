#include "database/groups.hpp"

#include "core/error.hpp"
#include "core/traits.hpp"

namespace hone {
namespace {

// Older files list the features of every precision, such as matrix_f16 for f32. The library does not probe for those,
// so no device would match them.
std::string traits_of(const Results& results) {
  if (!results.capabilities) return "";
  Device device = results.capabilities->as_device(results.subject.device);
  for (const Precision other : kPrecisions) {
    if (other == results.subject.precision) continue;
    const std::string suffix = formatted("_{}", name(other));
    std::erase_if(device.features, [&](const std::string& feature) { return feature.ends_with(suffix); });
  }
  return trait_words(device);
}

}  // namespace

Device KnownDevice::as_device() const {
  const Capabilities common{identity.type == "cpu" ? 8 : 32, 256, 32 << 10, int64_t{2} << 30U, {}};
  return capabilities.value_or(common).as_device(identity);
}

bool has_group(const Identity& device, DeviceMatch level) {
  return level == DeviceMatch::global ||
         group_of(device, level) != group_of(device, static_cast<DeviceMatch>(static_cast<int>(level) + 1));
}

std::map<Group, std::vector<size_t>> groups_among(std::span<const Results* const> all) {
  std::map<Group, std::vector<size_t>> groups;
  for (size_t i = 0; i < all.size(); ++i) {
    const Identity& device = all[i]->subject.device;
    const std::string traits = traits_of(*all[i]);
    for (const DeviceMatch match : kDeviceMatches) {
      std::vector<size_t>& members = groups[{group_of(device, match), match == DeviceMatch::exact ? "" : traits}];
      if (members.empty() || members.back() != i) members.push_back(i);
    }
  }
  return groups;
}

std::map<std::string, std::vector<const Results*>> representatives(const Family& family,
                                                                   std::span<const Results* const> members) {
  std::map<std::string, std::map<const Results*, int64_t>> counts;
  for (const Results* results : members) {
    for (const auto& [text, trials] : results->problems) {
      if (trials.winner() != nullptr)
        ++counts[family.routine->variant(stored_problem(family, *results, text))][results];
    }
  }
  std::map<std::string, std::vector<const Results*>> chosen;
  for (const auto& variant : counts) {
    std::vector<const Results*>& devices = chosen[variant.first];
    for (const auto& entry : variant.second) devices.push_back(entry.first);
    // The hash breaks ties, so that no vendor's name comes first.
    std::ranges::sort(devices, {}, [&](const Results* results) {
      return std::tuple(-variant.second.at(results), stable_hash(label(results->subject.device)),
                        results->subject.device);
    });
    devices.resize(std::min(devices.size(), kMaxRepresentatives));
    std::ranges::sort(devices, {}, [](const Results* results) -> const Subject& { return results->subject; });
  }
  return chosen;
}

Problem stored_problem(const Family& family, const Results& results, std::string_view text) {
  try {
    return family.routine->parse(results.subject.precision, Settings::parse(text));
  } catch (const Error& failure) {
    throw Error("{}: problem '{}': {}", label(results.subject), excerpt(text, 200), failure.what());
  }
}

Device measuring_device(const Family& family, const Results& results, const Problem& problem) {
  Device device = KnownDevice::of(results).as_device();
  const Precision computed = family.routine->computed_in(problem);
  if (computed == problem.precision) return device;
  for (const Probe& probe : family.probes) {
    if (probe.tuner_only || probe.precision != computed || probe.vendor != device.identity.vendor) continue;
    for (const std::string_view feature : split(probe.features)) device.features.emplace(feature);
  }
  return device;
}

}  // namespace hone
