#include "cli/bench_entrants.hpp"
#include "core/platform/scratch_folder.hpp"
#include "kernels/spec/defaults.hpp"
#include "kernels/spec/invocation.hpp"

namespace hone::cli {
namespace {

class SpecEntrants final : public Entrants {
 public:
  SpecEntrants(const Arguments& arguments, const spec::SpecTarget& target, const Problem& first)
      : Entrants(arguments), target_(target) {
    const spec::Spec& spec = target.spec();
    // Other programs' files do not belong in the user's cache.
    const bool has_programs = spec.language == spec::Language::runner || !spec.verifier.empty();
    backend_ = target.open(arguments.text("device"),
                           has_programs ? DiskCache(folder_.path() / "programs") : DiskCache::for_user());
    backend_->identify(default_for(first));
    selectors_.push_back(spec_selector(arguments, target));
    const std::string baseline = arguments.text("baseline");
    if (baseline == "clblast")
      throw UsageError("with --spec, the baseline is a database, or none for the default configuration");
    if (!baseline.empty()) selectors_.emplace_back();
    if (!baseline.empty() && baseline != "none" && baseline != "built-in")
      selectors_.back().lay_over(target.families(), current_results(path_from_utf8(baseline), target), baseline);
  }

  [[nodiscard]] const Device& device() const override { return backend_->device(); }

  std::vector<tuner::Timed> calls_for(BenchResult& result, bool verifies) override {
    const Problem& problem = result.item.problem;
    std::vector<tuner::Timed> calls;
    for (const Selector& selector : selectors_) {
      const tuner::Candidate chosen{&target_.family(), &device(), problem,
                                    selector.choose(target_.family(), device(), problem).config};
      if (verifies && calls.empty()) result.verdict = verdict_on(chosen);
      warm_up(calls.emplace_back(backend_->timed(chosen)));
      result.kernels.push_back(chosen.config.text());
    }
    return calls;
  }

 private:
  [[nodiscard]] tuner::Candidate default_for(const Problem& problem) const {
    return {&target_.family(), &device(), problem,
            spec::config_at(target_.spec(), spec::default_point(target_.spec(), problem))};
  }

  tuner::Verdict verdict_on(const tuner::Candidate& chosen) {
    if (target_.spec().is_unchecked) throw Error("it cannot be verified, as the spec is Unchecked");
    const tuner::Candidate usual = default_for(chosen.problem);
    if (target_.spec().is_own_reference())
      note("there is no reference, so outputs are checked against those of " + usual.config.text());
    if (const std::string weakness = backend_->provide_answers(chosen.problem, &usual); !weakness.empty())
      throw Error("it cannot be verified, as {}", weakness);
    return backend_->check_whole(chosen);
  }

  const spec::SpecTarget& target_;
  ScratchFolder folder_;
  std::unique_ptr<tuner::Backend> backend_;
  std::vector<Selector> selectors_;
};

}  // namespace

std::unique_ptr<Entrants> spec_entrants(const Arguments& arguments, const spec::SpecTarget& target,
                                        const Problem& first) {
  return std::make_unique<SpecEntrants>(arguments, target, first);
}

}  // namespace hone::cli
