#include "library/call_tally.hpp"

#include <bit>

namespace hone {
namespace {

constexpr size_t kMaxCountedProblems = 1U << 14U;
// A program may be killed at any moment, so its counts are written as they grow: whenever by a sixteenth.
constexpr uint64_t kRecordsPerDoubling = 16;

Json record_of(const CallTally::Count& count, int64_t calls) {
  return {{"device", *count.device},
          {"family", count.family->name},
          {"precision", name(count.problem->precision)},
          {"problem", count.family->routine->describe(*count.problem).text()},
          {"calls", calls}};
}

}  // namespace

Json recorded_device(const Device& device) {
  Json json = identity_json(device.identity);
  json.update(
      {{"platform", device.platform}, {"compute_units", device.compute_units}, {"hardware_ids", device.hardware_ids}});
  return json;
}

CallTally::Count* CallTally::count_of(const Device& device, const Family& family, const Problem& problem) {
  const std::lock_guard lock(mutex_);
  auto& [described, counts] = *counts_.try_emplace(recorded_device(device)).first;
  if (counts.size() >= kMaxCountedProblems && !counts.contains({&family, problem})) return nullptr;
  const auto [entry, is_new] = counts.try_emplace({&family, problem});
  if (is_new) {
    entry->second.device = &described;
    entry->second.family = &family;
    entry->second.problem = &entry->first.second;
  }
  return &entry->second;
}

void CallTally::record(const Count& count, int64_t calls) const {
  const auto step = static_cast<int64_t>(
      std::max<uint64_t>(1, std::bit_floor(static_cast<uint64_t>(calls - 1)) / kRecordsPerDoubling));
  if (calls % step == 0) static_cast<void>(file_.write(json_text(record_of(count, step)) + '\n'));
}

Json CallTally::records(const Device& device) const {
  const std::lock_guard lock(mutex_);
  Json all = Json::array();
  const auto own = counts_.find(recorded_device(device));
  if (own == counts_.end()) return all;
  for (const auto& entry : own->second) {
    if (entry.second.calls > 0) all.push_back(record_of(entry.second, entry.second.calls));
  }
  return all;
}

}  // namespace hone
