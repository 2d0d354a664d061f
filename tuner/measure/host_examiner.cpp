#include "tuner/measure/host_examiner.hpp"

namespace hone::tuner {
namespace {

// The multiplications that the host spends on the sample that every timed candidate must get right.
constexpr double kSampleEffort = 2e5;
// Confirmation goes to and fro between units, each with about 15 ragged problems of up to a few megabytes.
constexpr size_t kMaxKeptChecks = 192;

}  // namespace

CheckedRun HostExaminer::check_sample(const Routine& routine, const Problem& problem, const Runnable& runnable) {
  return workbench_.run_checked(routine, problem, {}, runnable, rigour_(problem.precision), kSampleEffort);
}

Verdict HostExaminer::check_whole(const Routine& routine, const Problem& problem, const Runnable& runnable) {
  if (checks_.size() > kMaxKeptChecks) checks_.clear();
  std::vector<ReferenceCheck>& checks = checks_[{&routine, problem}];
  const auto scalars = test_scalars(problem.precision);
  while (checks.size() < scalars.size())
    checks.emplace_back(session_, routine, problem, scalars.at(checks.size()), rigour_(problem.precision));
  for (const ReferenceCheck& reference : checks) {
    if (Verdict verdict = reference.run(runnable); !verdict.fault.empty()) return verdict;
  }
  return {};
}

}  // namespace hone::tuner
