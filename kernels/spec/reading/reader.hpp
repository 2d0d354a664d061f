// The parts of read_spec().
#pragma once

#include <set>
#include "kernels/spec/reading/section.hpp"
#include "kernels/spec/reading/sources.hpp"

namespace hone::spec {

/// A spec as far as it has been read.
struct Reading {
  Spec spec;
  Sources sources;
  /// What expressions can use.
  Names names = {};
  /// Whether it is in Kernel Tuner's dialect, which has a ProblemSize. The other is KTT's.
  bool is_kernel_tuners = false;
  size_t problem_dimensions = 0;
  /// The macros that the sources define under no condition.
  std::set<std::string> defined = {};

  /// Gives a parameter or a size its slot.
  void declare(const Section& section, const std::string& name, size_t slot);
  /// A path in a spec is relative to the spec, and may have been written on Windows.
  [[nodiscard]] Path path_of(std::string text) const;
};

/// Parameters, sizes and conditions.
void read_space(const Section& root, Reading& reading);
/// Arguments and their answers.
void read_arguments(const Section& kernel, Reading& reading);
/// Macros, the tuned program and the reference.
void read_programs(const Section& kernel, Reading& reading);
/// Without its namespace and template arguments.
std::string_view plain_kernel_name(std::string_view name);

/// The section Runner.
void read_runner(const Section& runner, Reading& reading);

/// A Command or a Build; empty if the key is missing.
Words command_from(const Section& section, std::string_view key, const Reading& reading);

/// Leaves a tolerance only on the outputs that have something to be compared with.
void choose_checked_outputs(Spec& spec);

}  // namespace hone::spec
