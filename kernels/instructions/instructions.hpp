#pragma once

#include <span>

#include "core/schedule.hpp"
#include "core/settings.hpp"

namespace hone::kernels {

/// A matrix instruction in one precision. fragments.cl says what its layout file defines.
struct Instruction {
  /// That of its kernel, and the start of its feature's.
  std::string_view name;
  std::string_view vendor;
  Precision precision;
  Source layout;
  int64_t wave, left, right, depth;

  [[nodiscard]] std::string feature() const { return formatted("{}_{}", name, hone::name(precision)); }
  /// Adds the macros that the layout file and fragments.cl need.
  [[nodiscard]] Settings with_shape(Settings macros) const;
  [[nodiscard]] Probe probe() const;
};

std::span<const Instruction> instructions();
/// Null if it lacks the precision.
const Instruction* find_instruction(std::string_view name, Precision precision);

}  // namespace hone::kernels
