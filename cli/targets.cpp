#include "cli/targets.hpp"

#include "clblast/library.hpp"
#include "clblast/tuning/target.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/common/features.hpp"
#include "kernels/offload/family.hpp"
#include "kernels/steps/steps.hpp"
#include "library/tuning/crossovers.hpp"
#include "tuner/spec/target.hpp"

namespace hone::cli {

std::span<const tuner::Target* const> targets() {
  static const Catalogue families = [] {
    Catalogue all = kernels::catalogue();
    for (const Family& step : kernels::steps::families()) all = all.with(step);
    return all;
  }();
  static const tuner::OwnTarget own(families, kernels::probes());
  static const std::array<const tuner::Target*, 2> all = {&own, &tuner::clblast::target()};
  return all;
}

std::shared_ptr<const tuner::Target> make_target(std::string_view name, const Json& briefing) {
  if (name == spec::SpecTarget::kName) return spec::SpecTarget::from_briefing(briefing);
  if (name == kBlasTarget) return blas_target_from(briefing);
  const auto all = targets();
  const auto target = std::ranges::find(all, name, &tuner::Target::name);
  if (target == all.end()) throw Error("this program has no such target");
  // It lives as long as the program, so nothing owns it.
  return {std::shared_ptr<void>(), *target};
}

std::vector<Family> described_families() {
  std::vector<Family> families = {kernels::offload::family()};
  for (const tuner::Target* target : targets()) std::ranges::copy(target->families(), std::back_inserter(families));
  return families;
}

std::vector<const ExternalLibrary*> libraries() { return {&clblast_library()}; }

}  // namespace hone::cli
