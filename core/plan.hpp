#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/precision.hpp"

namespace hone {

struct ProgramSource {
  std::vector<std::string_view> parts;  ///< embedded text, in order
  std::string options;

  /// Equal for equal sources, and cheap.
  [[nodiscard]] std::string key() const;
  [[nodiscard]] std::string text() const;
  bool operator==(const ProgramSource& other) const { return key() == other.key(); }
};

/// A kernel argument: a constant, or a reference to something that each call supplies.
struct Argument {
  enum class Kind : uint8_t { int32, int64, buffer, offset, alpha, beta, scratch, constants };
  Kind kind;
  int64_t value = 0;  ///< the constant, or the index of an operand or of the plan's constants

  static Argument int32(int64_t value) { return {Kind::int32, value}; }
  static Argument int64(int64_t value) { return {Kind::int64, value}; }
  static Argument buffer(int64_t operand) { return {Kind::buffer, operand}; }
  static Argument offset(int64_t operand) { return {Kind::offset, operand}; }
  static Argument alpha() { return {Kind::alpha}; }
  static Argument beta() { return {Kind::beta}; }
  static Argument scratch() { return {Kind::scratch}; }
  static Argument constants(int64_t index) { return {Kind::constants, index}; }

  bool operator==(const Argument&) const = default;
};

/// One kernel on a one-dimensional grid, which no driver limits to 65535 groups.
struct Launch {
  ProgramSource program;
  std::string_view kernel;
  int64_t groups = 1;
  int64_t group_size = 1;
  std::vector<Argument> arguments;
  /// The turns of a work-group's main loop, by which lookup predicts its time; 0 to do without.
  int64_t steps = 0;
  /// For people: what the configuration amounts to here, where that depends on the problem.
  std::string detail = {};

  bool operator==(const Launch&) const = default;
};

/// Names a table of numbers that the host computes once and kernels only read.
struct Constants {
  std::vector<Number> (*compute)(std::span<const int64_t> parameters);
  std::vector<int64_t> parameters;
  Precision precision;

  bool operator==(const Constants&) const = default;
};

/// Everything that one call does on the device. The tuner, the benchmark and the library all run this.
struct Plan {
  std::vector<Launch> launches;
  int64_t scratch_bytes = 0;
  std::vector<Constants> constants = {};

  bool operator==(const Plan&) const = default;
};

/// A small program that shows whether a vendor's feature really works. Its kernel `probe` runs as one
/// group of 32 work-items and must write 1 to each of 32 ints.
struct Probe {
  std::string_view feature;
  std::string_view vendor;  ///< other compilers may crash on the source, so they never see it
  ProgramSource program;
};

}  // namespace hone
