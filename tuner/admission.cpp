#include "tuner/admission.hpp"

#include <algorithm>

namespace hone::tuner {
namespace {

// The fewest compilations with which a search is worth its name, confirmation included.
constexpr double kCompilationsPerProblem = 3, kCompilationsPerUnit = 20;
// Each kernel that serves a problem already has to race too, and most have a second program for unaligned operands.
constexpr double kCompilationsPerIncumbent = 2;

size_t further_incumbents(std::span<Task* const> tasks) {
  std::set<std::string> kernels;
  for (const Task* task : tasks) {
    if (task->incumbent) kernels.insert(task->kernel_key(*task->incumbent));
  }
  return std::max<size_t>(kernels.size(), 1) - 1;
}

}  // namespace

Admission::Admission(std::span<Task> tasks) {
  std::map<std::string, Unit> units;
  for (Task& task : tasks) {
    // A joint group has a stage, and so a budget, of its own.
    if (task.is_joint()) continue;
    task.is_postponed = true;
    Unit& unit = units[task.unit()];
    unit.tasks.push_back(&task);
    unit.share += task.share;
    unit.compilations =
        std::min(unit.compilations + (task.share > 0 ? kCompilationsPerProblem : 0), kCompilationsPerUnit);
    unit.was_tuned = unit.was_tuned && task.was_tuned;
  }
  for (auto& entry : units) {
    entry.second.compilations +=
        kCompilationsPerIncumbent * static_cast<double>(further_incumbents(entry.second.tasks));
    units_.push_back(std::move(entry.second));
  }
  std::ranges::stable_sort(
      units_, {}, [](const Unit& unit) { return std::pair(unit.was_tuned, -to_significant_digits(unit.share, 2)); });
  allow(0);
}

void Admission::allow(double compilations) {
  std::vector<Unit> waiting;
  for (Unit& unit : units_) {
    // A resumed run has begun on it already.
    const bool has_begun = std::ranges::any_of(unit.tasks, [](const Task* task) { return task->leader.has_value(); });
    if (promised_ && !has_begun && *promised_ + unit.compilations > compilations) {
      waiting.push_back(std::move(unit));
      continue;
    }
    promised_ = promised_.value_or(0) + unit.compilations;
    for (Task* task : unit.tasks) task->is_postponed = false;
  }
  units_ = std::move(waiting);
}

}  // namespace hone::tuner
