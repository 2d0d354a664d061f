#include "cli/targets.hpp"

#include "clblast/library.hpp"
#include "clblast/tuning/target.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/common/features.hpp"
#include "kernels/steps/family.hpp"
#include "tuner/plan_target.hpp"

namespace hone::cli {

std::span<const tuner::Target* const> targets() {
  static const std::vector<Family> families = [] {
    std::vector<Family> all(kernels::families().begin(), kernels::families().end());
    all.push_back(kernels::steps::family());
    return all;
  }();
  static const tuner::PlanTarget own(families, kernels::probes());
  static const std::array<const tuner::Target*, 2> all = {&own, &tuner::clblast::target()};
  return all;
}

std::vector<const ExternalLibrary*> libraries() { return {&clblast_library()}; }

}  // namespace hone::cli
