#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>

#include "core/precision.hpp"
#include "core/routine.hpp"
#include "core/settings.hpp"
#include "core/text.hpp"

namespace hone::kernels {

/// The compiler options that select a precision in types.cl and define the given macros.
inline std::string build_options(Precision precision, const Settings& macros = {}) {
  std::string options = "-DPRECISION_" + upper(name(precision));
  for (const auto& [macro, value] : macros.entries()) options += formatted(" -D{}={}", macro, value);
  return options;
}

/// Adds the macro OPERATION, whose value is the problem's BLAS routine in capitals.
inline Settings with_operation(const Routine& routine, const Problem& problem, Settings macros = {}) {
  macros.set("OPERATION", upper(routine.value_text(problem, routine.find_field(Field::Role::operation).value())));
  return macros;
}

constexpr bool within(int64_t value, int64_t low, int64_t high) { return value >= low && value <= high; }

constexpr bool power_of_two_up_to(int64_t value, int64_t high) {
  return within(value, 1, high) && (value & (value - 1)) == 0;
}

/// The values up to a limit, and always the first.
inline std::vector<int64_t> up_to(int64_t limit, std::initializer_list<int64_t> values) {
  std::vector<int64_t> kept;
  std::ranges::copy_if(values, std::back_inserter(kept), [&](int64_t value) { return kept.empty() || value <= limit; });
  return kept;
}

}  // namespace hone::kernels
