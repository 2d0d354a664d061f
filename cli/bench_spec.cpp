#include "cli/bench_spec.hpp"

#include "kernels/spec/defaults.hpp"
#include "kernels/spec/invocation.hpp"

namespace hone::cli {

SpecEntrants::SpecEntrants(const Arguments& arguments, const spec::SpecTarget& target)
    : target_(target), backend_(target.open(arguments.text("device"), DiskCache::for_user())) {
  selectors_.push_back(spec_selector(arguments, target));
  const std::string baseline = arguments.text("baseline");
  if (baseline == "clblast")
    throw UsageError("with --spec, the baseline is a database, or none for the default configuration");
  if (!baseline.empty()) selectors_.emplace_back();
  if (!baseline.empty() && baseline != "none" && baseline != "built-in")
    selectors_.back().lay_over(target.families(), current_results(path_from_utf8(baseline), target), baseline);
}

std::vector<tuner::Timed> SpecEntrants::calls_for(BenchResult& result, bool verifies) {
  const Problem& problem = result.item.problem;
  const auto candidate = [&](Config config) {
    return tuner::Candidate{&target_.family(), &backend_->device(), problem, std::move(config)};
  };
  std::vector<tuner::Timed> calls;
  for (const Selector& selector : selectors_) {
    const tuner::Candidate chosen = candidate(selector.choose(target_.family(), backend_->device(), problem).config);
    if (verifies && calls.empty()) {
      const tuner::Candidate usual =
          candidate(spec::config_at(target_.spec(), spec::default_point(target_.spec(), problem)));
      if (target_.spec().is_own_reference())
        note("there is no reference, so outputs are checked against those of " + usual.config.text());
      if (const std::string weakness = backend_->provide_answers(problem, &usual); !weakness.empty())
        throw Error("it cannot be verified, as {}", weakness);
      result.verdict = backend_->check_whole(chosen);
    }
    calls.push_back(backend_->timed(chosen));
    result.kernels.push_back(chosen.config.text());
  }
  return calls;
}

}  // namespace hone::cli
