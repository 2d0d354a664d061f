#include "tuner/workload/workload.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace hone::workload {

std::string Item::tag() const {
  std::string text = routine().tag(problem);
  if (!foreign_type.empty())
    text.replace(routine().name().size() + 1, name(problem.precision).size(), slug(foreign_type));
  return text;
}

void Workload::add(Item item) {
  const auto [place, is_new] = places_.try_emplace({item.family, item.problem, item.foreign_type}, items_.size());
  if (!is_new) {
    int64_t& calls = items_[place->second].calls;
    calls = std::min(calls + item.calls, int64_t{1} << 53U);
    return;
  }
  items_.push_back(std::move(item));
  if (items_.size() > kMaxProblems) throw UsageError("more distinct problems than the limit of {}", kMaxProblems);
}

void Workload::mention(const std::string& key, std::string_view spelling, bool used) {
  if (const auto known = mentions_.find(key); known != mentions_.end()) {
    known->second.used = known->second.used || used;
  } else if (mentions_.size() < kMaxMentions) {
    mentions_.emplace(key, Mention{mentions_.size(), excerpt(spelling, 30), used});
  }
}

void Workload::mention(const Workload& other) {
  std::map<size_t, const decltype(mentions_)::value_type*> ordered;
  for (const auto& entry : other.mentions_) ordered[entry.second.order] = &entry;
  for (const auto& [order, entry] : ordered) mention(entry->first, entry->second.spelling, entry->second.used);
}

std::vector<std::string> Workload::ignored() const {
  std::vector<std::string> spellings(mentions_.size());
  for (const auto& [key, mention] : mentions_) spellings[mention.order] = mention.used ? "" : mention.spelling;
  std::erase(spellings, "");
  return spellings;
}

}  // namespace hone::workload
