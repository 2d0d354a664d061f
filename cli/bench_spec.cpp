#include "cli/bench_spec.hpp"

#include "kernels/spec/defaults.hpp"
#include "kernels/spec/invocation.hpp"

namespace hone::cli {

SpecEntrants::SpecEntrants(const Arguments& arguments, const spec::SpecTarget& target, const Session& session,
                           const Device& device)
    : target_(target),
      session_(session),
      device_(device),
      cache_(DiskCache::for_user()),
      backend_(target.open(session, device, cache_)),
      examiner_(session, device, cache_, target.spec()) {
  selectors_.push_back(spec_selector(arguments, target));
  const std::string baseline = arguments.text("baseline");
  if (baseline == "clblast")
    throw UsageError("with --spec, the baseline is a database, or none for the default configuration");
  if (!baseline.empty()) selectors_.emplace_back();
  if (!baseline.empty() && baseline != "none" && baseline != "built-in")
    selectors_.back().lay_over(target.families(), current_results(path_from_utf8(baseline), target), baseline);
}

std::vector<tuner::Timed> SpecEntrants::calls_for(BenchResult& result, bool verifies) {
  const Routine& routine = result.item.routine();
  const Problem& problem = result.item.problem;
  const auto prepared = [&](const Config& config) {
    return backend_->prepare({&target_.family(), problem, config, {}});
  };
  std::vector<tuner::Timed> calls;
  for (const Selector& selector : selectors_) {
    const Config config = selector.choose(target_.family(), device_, problem).config;
    const Runnable runnable = prepared(config);
    if (verifies && calls.empty()) {
      const auto prepare_default = [&] {
        const Config usual = spec::config_at(target_.spec(), spec::default_point(target_.spec(), problem));
        note("there is no reference, so outputs are checked against those of " + usual.text());
        return prepared(usual);
      };
      if (const std::string weakness = examiner_.provide_answers(problem, {"default", prepare_default});
          !weakness.empty())
        throw Error("it cannot be verified, as ", weakness);
      result.verdict = examiner_.check_whole(routine, problem, runnable);
    }
    calls.push_back(tuner::timed(session_, runnable, examiner_.bind(routine, problem)));
    result.kernels.push_back(config.text());
  }
  return calls;
}

}  // namespace hone::cli
