#include "library/tuning/recorded_calls.hpp"

#include <algorithm>

#include "database/groups.hpp"
#include "library/call_tally.hpp"

namespace hone {
namespace {

constexpr double kTunedShare = 0.99, kCoveredShare = 0.9;
// More would leave none of them time for a search.
constexpr size_t kMostTunedProblems = 128;

}  // namespace

std::string DeviceCalls::selector_among(std::span<const Device> devices) const {
  auto found = std::ranges::find(devices, device, recorded_device);
  // A sub-device has fewer compute units, and the program's variables may have hidden or renumbered devices.
  if (found == devices.end()) found = std::ranges::find(devices, identity_from(device), &Device::identity);
  if (found == devices.end())
    throw Error("the program ran on {}, which the tuner does not find", label(identity_from(device)));
  return std::to_string(found - devices.begin());
}

std::vector<DeviceCalls> calls_by_device(const Json& records, std::span<const Family> families) {
  std::vector<DeviceCalls> all;
  for (const Json& record : records) {
    const auto family = std::ranges::find(families, text_member(record, "family"), &Family::name);
    if (family == families.end())
      throw Error("the program's Hone has a family '{}' that this one lacks", excerpt(text_member(record, "family")));
    const auto known = std::ranges::find(all, member(record, "device"), &DeviceCalls::device);
    DeviceCalls& own = known != all.end() ? *known : all.emplace_back(DeviceCalls{member(record, "device"), {}});
    const Precision precision = parse_precision(text_member(record, "precision"));
    own.calls.add({.family = &*family,
                   .problem = family->routine->parse(precision, Settings::parse(text_member(record, "problem"))),
                   .calls = count_member(record, "calls")});
  }
  return all;
}

WeighedCalls::WeighedCalls(const DeviceCalls& recorded) : device_(identity_from(recorded.device)) {
  const Device device{.identity = device_, .compute_units = count_member(recorded.device, "compute_units")};
  const auto seconds = [&](const workload::Item& item) {
    return static_cast<double>(item.calls) * tuner::estimated_seconds(device, item.routine(), item.problem);
  };
  std::multimap<double, workload::Item, std::greater<>> ordered;
  double total = 0;
  for (workload::Item& item : tuner::folded(recorded.calls.items())) {
    if (!item.routine().is_empty(item.problem)) total += ordered.emplace(seconds(item), std::move(item))->first;
  }
  double taken = 0;
  for (auto& [time, item] : ordered) {
    // A user's kernel is tuned for just the problems that were named.
    const bool is_heavy = item.family->is_from_spec() || (taken < kTunedShare && heavy.size() < kMostTunedProblems);
    (is_heavy ? heavy : light).push_back(std::move(item));
    if (!is_heavy) continue;
    shares_.push_back(time / total);
    taken += time / total;
  }
  light_share = std::max(0.0, 1 - taken);
}

bool WeighedCalls::is_tuned_in(const Database& database) const {
  std::set<std::pair<const Family*, Problem>> tuned;
  std::set<const Results*> seen;
  double covered = 0;
  for (size_t i = 0; i < heavy.size(); ++i) {
    const workload::Item& item = heavy[i];
    const auto own = database.results().find(
        {std::string(item.family->name), item.family->version, item.problem.precision, device_});
    if (own != database.results().end() && seen.insert(&own->second).second) {
      for (const auto& [text, trials] : own->second.problems) {
        if (trials.winner() != nullptr)
          tuned.emplace(item.family, item.routine().without_offsets(stored_problem(*item.family, own->second, text)));
      }
    }
    const bool is_tuned = tuned.contains({item.family, item.routine().without_offsets(item.problem)});
    if (!is_tuned && item.family->is_from_spec()) return false;
    covered += is_tuned ? shares_[i] : 0;
  }
  return covered >= kCoveredShare * (1 - light_share);
}

}  // namespace hone
