// Which problems each of CLBlast's families is tuned on, in which stage, and with how much of the budget.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "clblast/families.hpp"
#include "clblast/tuning/spaces.hpp"
#include "core/error.hpp"
#include "kernels/gemm/routine.hpp"
#include "tuner/workload/clusters.hpp"

namespace hone::tuner::clblast {
namespace {

namespace gemm = kernels::gemm;

constexpr size_t kMaxWorkloadProblems = 24;
constexpr std::string_view kInvertReason =
    "invert is not tuned: Trsm fixes its block size at 16, so no public routine runs the kernels that its parameters "
    "affect";

struct Assignment {
  std::string_view family;
  /// GEMM's kernels are timed with the tuned copy kernels, and its threshold with both.
  int stage;
  double share;
  /// Separated by commas. The first is the one that CLBlast's own tuner uses, and on a CPU the only one.
  std::string_view problems;
};

constexpr std::array<Assignment, 15> kAssignments = {{
    {"copy", 0, 2, "m=1024 n=1024"},
    {"pad", 0, 2, "m=1024 n=1024 offset=1"},
    {"padtranspose", 0, 2, "m=1024 n=1024 offset=1 trans=T"},
    {"transpose", 0, 2, "m=1024 n=1024 trans=T"},
    {"xaxpy", 0, 2, "n=4194304"},
    {"xdot", 0, 1.5, "n=2097152"},
    {"xgemv", 0, 1, "m=2048 n=2048 offset=1"},
    {"xgemv_fast", 0, 1.5, "m=2048 n=2048"},
    {"xgemv_fast_rot", 0, 2, "m=2048 n=2048 trans=T"},
    {"xger", 0, 2, "m=1024 n=1024"},
    {"trsv_routine", 0, 1, "n=1024"},
    {"xconvgemm", 0, 3, "batch_count=16 channels=32 height=66 kernel_h=3 kernel_w=3 num_kernels=32 width=66"},
    {"xgemm_direct", 1, 25,
     "k=256 m=256 n=256, k=96 m=96 n=96, k=500 m=500 n=500, k=2048 m=2048 n=8 transa=T, k=16384 m=96 n=96 transb=T, "
     "k=200 m=8000 n=48"},
    {"xgemm", 1, 40,
     "k=1024 m=1024 n=1024, k=3072 m=3072 n=3072 transb=T, k=1500 m=1500 n=1500, k=3072 m=8192 n=96 transa=T, k=2048 "
     "m=48 n=6000, k=4096 m=3072 n=768 transa=T"},
    {"gemm_routine", 2, 13,
     "k=128 m=128 n=128, k=256 m=256 n=256, k=384 m=384 n=384, k=500 m=500 n=500, k=640 m=640 n=640, k=768 m=768 "
     "n=768, k=900 m=900 n=900, "
     "k=1024 m=1024 n=1024, k=1280 m=1280 n=1280, k=2048 m=2048 n=2048, k=2048 m=2048 n=8 transa=T, k=3072 m=8192 n=96 "
     "transa=T, k=1536 m=48 n=6000, k=16384 m=96 n=96 transb=T, k=1024 m=6000 n=160"},
}};

double cube_side(const Problem& p) {
  return std::cbrt(static_cast<double>(p[gemm::kM]) * static_cast<double>(p[gemm::kN]) *
                   static_cast<double>(p[gemm::kK]));
}

bool is_gemm(const Family& family) { return family.routine == &gemm::routine(); }

std::vector<PlannedProblem> standard_problems(const Device& device, const Family& family, Precision precision,
                                              const Assignment& assignment) {
  std::vector<PlannedProblem> problems;
  for (const std::string_view text : split(assignment.problems, ","))
    problems.push_back({family.routine->parse(precision, Settings::parse(text)), 0, 1});
  if (device.is_cpu()) problems.resize(family.name == "gemm_routine" ? 6 : 1);
  return problems;
}

// The threshold may end up anywhere in the middle, so problems there count for both kernels. A family that the user
// named gets all of them.
std::vector<PlannedProblem> workload_problems(const Device& device, const Family& family, Precision precision,
                                              std::span<const workload::Item> items, bool named) {
  const bool counts_calls = std::ranges::any_of(items, [](const workload::Item& item) { return item.calls > 1; });
  std::vector<PlannedProblem> problems;
  std::vector<Sizes> sizes;
  std::vector<double> weights;
  for (const workload::Item& item : items) {
    const double side = cube_side(item.problem);
    const bool is_others = (family.name == "xgemm" && side < 600) || (family.name == "xgemm_direct" && side > 900);
    if (item.problem.precision != precision || (is_others && !named)) continue;
    problems.push_back({item.problem, 0, 0});
    sizes.push_back(family.routine->sizes(item.problem));
    weights.push_back(
        counts_calls ? static_cast<double>(item.calls) * estimated_seconds(device, *family.routine, item.problem) : 1);
  }
  weights = workload::cluster(sizes, weights, kMaxWorkloadProblems);
  for (size_t i = 0; i < problems.size(); ++i) {
    problems[i].share = weights[i];
    // A representative takes on the calls of its cluster.
    if (counts_calls)
      problems[i].calls = std::llround(weights[i] / estimated_seconds(device, *family.routine, problems[i].problem));
  }
  std::erase_if(problems, [](const PlannedProblem& planned) { return planned.share == 0; });
  return problems;
}

// Thresholds that divide the problems alike would only differ by noise. Of each such run, the middle one is kept.
void keep_distinct_thresholds(PlanGroup& group) {
  std::vector<int64_t>& values = group.spaces.begin()->second.front().values;
  std::map<int64_t, std::vector<int64_t>> by_division;
  for (const int64_t value : values) {
    by_division[std::ranges::count_if(group.problems, [&](const PlannedProblem& p) {
      return cube_side(p.problem) < static_cast<double>(value) - 1e-6;
    })].push_back(value);
  }
  values.clear();
  for (const auto& alike : by_division) values.push_back(alike.second[alike.second.size() / 2]);
}

std::string reason_against(const Device& device, Precision precision) {
  if (clblast_number(precision) == 0) return formatted("CLBlast has no {}", name(precision));
  if (precision == Precision::f16 && !device.has_fp16)
    return "CLBlast needs cl_khr_fp16 for f16, which this device does not report";
  return device.supports(precision)
             ? ""
             : formatted("this device does not support {}, as it lacks cl_khr_fp64", name(precision));
}

bool is_wanted(const Family& family, std::span<const std::string> wanted) {
  return wanted.empty() || std::ranges::any_of(wanted, [&](const std::string& name) {
           return lower(name) == family.name || (lower(name) == "gemm" && is_gemm(family));
         });
}

void check_names(std::span<const std::string> wanted, std::vector<std::string>& notes) {
  if (wanted.empty()) notes.emplace_back(kInvertReason);
  for (const std::string& name : wanted) {
    if (lower(name) == "invert") throw Error(kInvertReason);
    if (lower(name) == "gemm" || find_clblast_family(lower(name)) != nullptr) continue;
    std::vector<std::string_view> names;
    for (const Family& family : families()) names.push_back(family.name);
    throw UsageError("CLBlast has no family '{}': use gemm, {}", excerpt(name), join(names, ", "));
  }
}

}  // namespace

TuningPlan make_plan(const Device& device, std::span<const Precision> precisions, std::span<const std::string> wanted,
                     std::span<const workload::Item> workload, std::vector<std::string>& notes) {
  check_names(wanted, notes);
  TuningPlan plan;
  for (const Precision precision : precisions) {
    if (const std::string reason = reason_against(device, precision); !reason.empty()) {
      notes.push_back(formatted("skipping {}: {}", name(precision), reason));
      continue;
    }
    for (const Assignment& assignment : kAssignments) {
      const Family& family = *std::ranges::find(families(), assignment.family, &Family::name);
      // Convgemm has no complex form, and Trsv no half one.
      if (!is_wanted(family, wanted) || (family.name == "xconvgemm" && is_complex(precision)) ||
          (family.name == "trsv_routine" && precision == Precision::f16))
        continue;
      PlanGroup group{&family, "all", {}, {}, true, assignment.stage};
      group.problems = is_gemm(family) && !workload.empty()
                           ? workload_problems(device, family, precision, workload,
                                               std::ranges::count(wanted, family.name, lower) > 0)
                           : standard_problems(device, family, precision, assignment);
      if (group.problems.empty()) {
        notes.push_back(formatted("{} is not tuned in {}: the workload has no problem of a size that it would serve",
                                  family.name, name(precision)));
        continue;
      }
      const double total = group.share();
      for (PlannedProblem& planned : group.problems) planned.share *= assignment.share / total;
      group.spaces[std::string(family.solvers.front()->name())] =
          family.solvers.front()->parameters(device, group.problems.front().problem);
      if (family.name == "gemm_routine") keep_distinct_thresholds(group);
      plan.push_back(std::move(group));
    }
  }
  return plan;
}

}  // namespace hone::tuner::clblast
