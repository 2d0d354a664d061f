#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/settings.hpp"
#include "core/text.hpp"
#include "database/results.hpp"

namespace hone {

/// What CLBlast 1.5.3 to 1.7.0 call one of their families.
struct ClblastFamily {
  std::string_view name;
  /// As in tuner files. Xdot's epilogue is the only second kernel.
  std::string_view kernel;
  /// Sorted, and separated by blanks.
  std::string_view parameters;

  /// The name in headers and for OverrideParameters, such as XgemmDirect.
  [[nodiscard]] std::string entry_name() const;
  [[nodiscard]] std::vector<std::string_view> parameter_names() const;
  /// Their values in that order; empty if one is missing or is no whole number from 0 up.
  [[nodiscard]] std::vector<int64_t> values_in(const Settings& settings) const;
};

std::span<const ClblastFamily> clblast_families();
/// Null if CLBlast has no such family.
const ClblastFamily* find_clblast_family(std::string_view name);

inline Origin clblast_origin() { return {"clblast"}; }

/// The few replacements that CLBlast makes in what a driver reports.
Identity as_clblast_spells(Identity raw);

/// 16, 32, 64, 3232 or 6464; 0 for a precision that CLBlast lacks.
inline int clblast_number(Precision precision) {
  return static_cast<int>(parse_integer(bit_counts(precision)).value_or(0));
}
/// Half, Single and so on, from CLBlast's number for the precision.
std::string_view clblast_precision_name(int number);

/// Whether releases before 1.6.3 may give wrong answers with these parameters.
bool needs_clblast_1_6_3(const Settings& parameters);

}  // namespace hone
