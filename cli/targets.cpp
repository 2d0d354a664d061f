#include "cli/targets.hpp"

#include "clblast/library.hpp"
#include "clblast/tuning/target.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/common/features.hpp"
#include "kernels/steps/family.hpp"
#include "tuner/own_target.hpp"

namespace hone::cli {

std::span<const tuner::Target* const> targets() {
  static const Catalogue families = kernels::catalogue().with(kernels::steps::family());
  static const tuner::OwnTarget own(families, kernels::probes());
  static const std::array<const tuner::Target*, 2> all = {&own, &tuner::clblast::target()};
  return all;
}

std::vector<const ExternalLibrary*> libraries() { return {&clblast_library()}; }

}  // namespace hone::cli
