#pragma once

#include <deque>

#include "kernels/common/features.hpp"
#include "kernels/gemm/kernel.hpp"

namespace hone::kernels::gemm {

const Kernel& blocked_kernel();
const Kernel& unpacked_kernel();
const Kernel& thin_kernel();
const Kernel& decoding_kernel();
const Kernel& warpgroup_kernel();
const Kernel& warpgroup_decoding_kernel();
const Kernel& parts_kernel();
const Kernel& matrix_kernel();
const Kernel& widened_kernel();
const Kernel& direct_kernel();
const Kernel& tiled_kernel();
/// One for each matrix instruction.
std::vector<const Kernel*> staged_kernels();

inline std::vector<const Kernel*> kernels() {
  std::vector<const Kernel*> all = staged_kernels();
  all.insert(all.end(), {&blocked_kernel(), &unpacked_kernel(), &thin_kernel(), &decoding_kernel(), &warpgroup_kernel(),
                         &warpgroup_decoding_kernel(), &parts_kernel(), &matrix_kernel(), &widened_kernel(),
                         &direct_kernel(), &tiled_kernel()});
  return all;
}

/// A family that has a solver of this kind for each of those.
template <typename Kind>
Family family_on_kernels(std::string_view name, int version, const Routine& routine) {
  static const std::vector<const Kernel*> all = kernels();
  static const std::deque<Kind> solvers = [] {
    std::deque<Kind> made;
    for (const Kernel* kernel : all) made.emplace_back(*kernel);
    return made;
  }();
  using enum Precedence::Among;
  Family family{name, version, &routine, {}};
  for (const Kind& solver : solvers) family.solvers.push_back(&solver);
  family.policy.uses_speeds = true;
  family.probes = probes();
  // Staging in local memory that is only global memory costs what no estimate sees.
  family.precedence = {{"blocked", "tiled", searches}, {"matrix", "tiled", searches}, {"direct", "tiled", guesses}};
  for (const Kernel* staged : staged_kernels()) family.precedence.push_back({"matrix", staged->name(), searches});
  // Nor does any estimate see what decoding costs the kernels that read weights like any other view.
  for (const Kernel* other : all) {
    if (other == &decoding_kernel()) continue;
    family.precedence.push_back({"decoding", other->name(), guesses});
    if (other != &warpgroup_decoding_kernel())
      family.precedence.push_back({"warpgroup_decoding", other->name(), guesses});
  }
  return family;
}

inline Family family() { return family_on_kernels<ProductSolver>("gemm", 1, routine()); }

}  // namespace hone::kernels::gemm
