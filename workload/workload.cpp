#include "workload/workload.hpp"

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
  if (items_.size() > kMaxProblems) throw UsageError("more distinct problems than the limit of ", kMaxProblems);
}

}  // namespace hone::workload
