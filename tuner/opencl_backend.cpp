#include "tuner/opencl_backend.hpp"

#include "runtime/opencl/devices.hpp"

namespace hone::tuner {
namespace {

// The multiplications that the host spends on the sample that every timed candidate must get right.
constexpr double kSampleEffort = 2e5;
// Confirmation goes to and fro between units, each with about 15 ragged problems of up to a few megabytes.
constexpr size_t kMaxKeptChecks = 256;

}  // namespace

OpenClBackend::OpenClBackend(std::string_view selector)
    : session_(find_device(selector)), device_(describe(session_.device)), workbench_(session_, device_) {}

CheckedRun OpenClBackend::check_sample(const Candidate& candidate) {
  return workbench_.run_checked(candidate.routine(), candidate.problem, {}, prepare(candidate),
                                rigour(candidate.problem.precision), kSampleEffort);
}

Verdict OpenClBackend::check_whole(const Candidate& candidate) {
  const Runnable runnable = prepare(candidate);
  const Problem& problem = candidate.problem;
  if (checks_.size() > kMaxKeptChecks) checks_.clear();
  std::vector<ReferenceCheck>& checks = checks_[{&candidate.routine(), problem}];
  const auto scalars = test_scalars(problem.precision);
  while (checks.size() < scalars.size())
    checks.emplace_back(session_, candidate.routine(), problem, scalars.at(checks.size()), rigour(problem.precision));
  for (const ReferenceCheck& reference : checks) {
    if (Verdict verdict = reference.run(runnable); !verdict.fault.empty()) return verdict;
  }
  return {};
}

Timed OpenClBackend::timed(const Candidate& candidate) {
  return workbench_.timed(candidate.routine(), candidate.problem, prepare(candidate));
}

}  // namespace hone::tuner
