// ggml's block formats for weights.
#pragma once

#include <span>

#include "core/routine.hpp"
#include "core/schedule.hpp"

namespace hone::kernels::quantized {

/// A weight is the difference of these.
struct Weight {
  double scaled, minimum = 0;
};

/// Consecutive weights along k that share their scales. Operands in a format are counted in words of 16 bits.
struct Format {
  std::string_view name;
  int64_t weights, bytes;
  /// Of each block, in bytes.
  int64_t alignment;
  /// Defines what codes.cl asks for.
  Source decoder;
  /// The host's decoder.
  Weight (*weight)(std::span<const uint8_t> block, int64_t i);
  /// The words of a block that are f16 scales.
  int64_t first_scale, scales = 1;

  /// Of a whole number of blocks.
  [[nodiscard]] int64_t words(int64_t count) const { return count / weights * (bytes / 2); }
  /// The local memory for a span of so many weights, as spans.cl copies it. An odd number of vectors puts neighbouring
  /// lines in different banks.
  [[nodiscard]] int64_t span_pitch(int64_t count) const {
    return 16 * (ceil_div(2 * words(count) + 16 - alignment, 16) | 1);
  }
  /// Appends the weights of the block that begins at this word of an operand.
  void decode(const InputReader& input, size_t operand, int64_t first, std::vector<Weight>& decoded) const;
  /// Test data for a word: any bits for codes, and scales that keep the weights below 1.
  [[nodiscard]] Number test_word(int64_t index, Number random) const;
};

/// The words of a field that names one. The first stands for none, and the others follow the table.
inline constexpr std::string_view kFormatLabels = "plain q4_0 q5_0 q8_0 q4_k q5_k q6_k";

std::span<const Format> formats();
/// Null for 0.
const Format* format_of(int64_t label);

}  // namespace hone::kernels::quantized
