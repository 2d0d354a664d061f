#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/element.hpp"
#include "core/text.hpp"

namespace hone {

/// A piece of OpenCL C with the hash of its text. The text belongs to the family, and outlives its schedules.
struct Source {
  constexpr Source(std::string_view code)
      : text(code), hash(stable_hash(code)) {}  // NOLINT(google-explicit-constructor)

  std::string_view text;
  uint64_t hash;

  bool operator==(const Source& other) const { return hash == other.hash; }
};

struct ProgramSource {
  std::vector<Source> parts;
  std::string options;

  /// A short name that depends only on the text and the options.
  [[nodiscard]] std::string key() const;
  [[nodiscard]] std::string text() const;
  bool operator==(const ProgramSource&) const = default;
};

inline constexpr int64_t kCounters = 4096;

/// A kernel argument: a constant, or a reference to something that each call supplies.
struct Argument {
  enum class Kind : uint8_t { scalar, local, buffer, offset, alpha, beta, scratch, scratch_image, counters, constants };

  Kind kind;
  /// A scalar's size, the bytes of local memory, or the index of an operand or of the schedule's constants.
  int64_t value = 0;
  /// A scalar as the kernel receives it.
  std::array<std::byte, sizeof(Number)> bytes = {};

  static Argument int32(int64_t value);
  static Argument int64(int64_t value);
  /// An int4 or a uint4.
  static Argument int32x4(std::array<int64_t, 4> values);
  static Argument scalar(ElementType type, Number value);
  static Argument local(int64_t bytes) { return {Kind::local, bytes}; }
  static Argument buffer(int64_t operand) { return {Kind::buffer, operand}; }
  /// Where the operand begins in its buffer, as a 64-bit count of elements.
  static Argument offset(int64_t operand) { return {Kind::offset, operand}; }
  static Argument alpha() { return {Kind::alpha}; }
  static Argument beta() { return {Kind::beta}; }
  static Argument scratch() { return {Kind::scratch}; }
  /// The scratch memory as a read-only image with four elements in a texel. For f16 and f32.
  static Argument scratch_image() { return {Kind::scratch_image}; }
  /// kCounters ints that are 0, and that the kernel leaves so.
  static Argument counters() { return {Kind::counters}; }
  static Argument constants(int64_t index) { return {Kind::constants, index}; }

  bool operator==(const Argument& other) const {
    return kind == other.kind && value == other.value && std::memcmp(&bytes, &other.bytes, sizeof bytes) == 0;
  }
};

/// A count along each of up to three dimensions.
struct Extent {
  // NOLINTNEXTLINE(google-explicit-constructor): a number is an extent of one dimension
  constexpr Extent(int64_t x = 1, int64_t y = 1, int64_t z = 1) : along{x, y, z} {}

  std::array<int64_t, 3> along;

  [[nodiscard]] constexpr int64_t count() const { return along[0] * along[1] * along[2]; }
  [[nodiscard]] constexpr size_t dimensions() const { return along[2] != 1 ? 3 : along[1] != 1 ? 2 : 1; }
  /// Such as "16x8".
  [[nodiscard]] std::string text() const { return join(std::span(along).first(dimensions()), "x"); }
  bool operator==(const Extent&) const = default;
};

/// One kernel on a grid of work-groups. Hone's own kernels use one dimension, which no driver limits to 65535 groups.
struct Launch {
  ProgramSource program;
  std::string_view kernel;
  Extent groups;
  Extent group_size;
  std::vector<Argument> arguments = {};
  /// For people: what the configuration amounts to here, where that depends on the problem.
  std::string detail = {};

  /// Consecutive arguments whose numbers reach the kernel in one struct, after their memory. A driver takes longer to
  /// launch a kernel for each parameter that it has.
  struct Struct {
    size_t first, count;

    bool operator==(const Struct&) const = default;
  };
  std::vector<Struct> structs = {};

  void add(const std::vector<Argument>& more) { arguments.insert(arguments.end(), more.begin(), more.end()); }
  void add_struct(const std::vector<Argument>& members) {
    structs.push_back({arguments.size(), members.size()});
    add(members);
  }
  [[nodiscard]] size_t dimensions() const { return std::max(groups.dimensions(), group_size.dimensions()); }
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
struct Schedule {
  std::vector<Launch> launches;
  int64_t scratch_bytes = 0;
  std::vector<Constants> constants = {};
  /// A rough time from the device's traits alone, by which guesses are ranked; 0 if there is none.
  double estimated_cycles = 0;

  /// A short name for its kernels, options, grids and arguments. The text of the kernels is not part of it.
  [[nodiscard]] std::string name() const;
  /// Adds room to the scratch memory, and returns where it begins.
  int64_t reserve_scratch(int64_t bytes);

  bool operator==(const Schedule&) const = default;
};

/// A small program that shows whether a vendor's features really work. Its kernel `probe` gets a buffer of
/// kProbeBytes, and must write 1 to an int there for each work-item of a group.
struct Probe {
  /// Separated by blanks.
  std::string features;
  /// Other compilers may crash on the source, so they never see it.
  std::string_view vendor;
  ProgramSource program;
  /// The one precision whose kernels can use the features, if there is one.
  std::optional<Precision> precision = {};
  int64_t group_size = 32;
  /// Whether even the vendor's compiler may crash on it, so that only the tuner's workers run it.
  bool tuner_only = false;
  /// Of a struct that follows the buffer, if it has one.
  std::vector<Argument> members = {};

  /// In one of these precisions, or with none, in any.
  [[nodiscard]] bool serves_library(const std::set<Precision>& wanted) const {
    return !tuner_only && (wanted.empty() || !precision || wanted.contains(*precision));
  }
};

inline constexpr size_t kProbeBytes = 4096;

}  // namespace hone
