#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/platform/files.hpp"
#include "tuner/workload/workload.hpp"

namespace hone::tuner {

struct PlannedProblem {
  Problem problem;
  /// 0 if the workload does not count calls.
  int64_t calls = 0;
  /// Its part of the search. With 0, it only gets the best of the kernels that were found for others.
  double share = 0;
};

/// Problems of one family, precision, variant, class and compiled sizes, and what to search for them.
struct PlanGroup {
  const Family* family = nullptr;
  std::string size_class;
  std::vector<PlannedProblem> problems;
  /// By kernel.
  std::map<std::string, std::vector<Parameter>, std::less<>> spaces;
  /// Whether to pass over configurations that the kernel does not think promising.
  bool narrow = true;
  /// Later stages build on the winners of earlier ones.
  int stage = 0;

  [[nodiscard]] Precision precision() const { return problems.front().problem.precision; }
  [[nodiscard]] std::string variant() const { return family->routine->variant(problems.front().problem); }
  /// Such as "gemm_f32_NT_large".
  [[nodiscard]] std::string name() const;
  [[nodiscard]] double share() const;
  /// Whether a program of it lies in the spaces.
  [[nodiscard]] bool allows(const Config& config) const;
};

using TuningPlan = std::vector<PlanGroup>;

/// A lower bound from the device's nominal speed, good enough to weigh problems against each other.
double estimated_seconds(const Device& device, const Routine& routine, const Problem& problem);

/// The items that the device can run, with a note for each kind that it cannot.
std::vector<workload::Item> runnable_items(const Device& device, std::span<const workload::Item> items,
                                           std::vector<std::string>& notes);

/// The same for a plan, which may have been written for another device.
TuningPlan runnable_part(const Device& device, TuningPlan plan, std::vector<std::string>& notes);

/// One item for those that are tuned alike or differ only in their offsets: the most called, with the calls of all.
std::vector<workload::Item> folded(std::span<const workload::Item> items);

/// Classifies and clusters the problems, and shares the search out by calls times time.
TuningPlan make_plan(const Device& device, std::span<const workload::Item> items);

inline constexpr std::string_view kPlanFormat = "hone-plan";
inline constexpr int64_t kPlanSchema = 1;
std::string plan_text(const PlanGroup& group);
/// Reads a plan file, or all in a folder.
TuningPlan read_plan(const Path& path, std::span<const Family> families);

}  // namespace hone::tuner
