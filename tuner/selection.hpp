#pragma once

#include <deque>

#include "database/selector.hpp"
#include "tuner/lab.hpp"

namespace hone::tuner {

enum class Reach : uint8_t {
  first_choices,
  all  ///< also what takes over when the driver refuses those
};

/// The configurations that a selector can choose on the lab's device, each with a task of its variant.
class Selection {
 public:
  /// With no precisions, all that the device supports.
  Selection(Lab& lab, const Selector& selector, std::span<const Family* const> families,
            std::vector<Precision> precisions, Reach reach);
  /// All that it offers for these very problems from measurements, or else its first fallback.
  Selection(Lab& lab, const Selector& selector, std::span<const workload::Item> items);
  Selection(const Selection&) = delete;

  std::vector<std::pair<Task*, std::string>> choices;
  /// Those of the tables that offer any.
  std::set<std::string> sources;

 private:
  std::deque<PlanGroup> groups_;
  std::deque<Task> tasks_;
};

}  // namespace hone::tuner
