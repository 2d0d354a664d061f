// A product as GEMM's kernels see it. Problem stays the flat key; this is made from one, or from a convolution's.
#pragma once

#include <functional>

#include "core/schedule.hpp"
#include "kernels/gemm/routine.hpp"
#include "kernels/quantized/formats.hpp"

namespace hone::kernels::gemm {

/// How A or B lies in memory.
struct Factor {
  /// Which of the call's operands holds it.
  int64_t operand;
  Precision type;
  /// Whether consecutive elements differ in k.
  bool along_k;
  /// The stored rows and columns.
  int64_t line_length, lines;
  int64_t ld, stride, offset;
  bool conjugated = false;
  /// Whether it is read through the product's view. Vectors along k may then be as wide as divides `ld`.
  bool viewed = false;
  /// What a nested batch adds to its stride at times.
  int64_t skip = 0;
  /// If it is quantized, its sizes and strides count weights.
  const quantized::Format* format = nullptr;

  [[nodiscard]] int64_t bytes() const { return static_cast<int64_t>(element_bytes(type)); }
  /// Whether every line starts at a multiple of this many elements.
  [[nodiscard]] bool starts_aligned(int64_t width) const {
    return viewed && !along_k ? width == 1 : (ld | stride | skip | offset) % width == 0;
  }
  /// Whether every line can be read in aligned vectors of this many elements.
  [[nodiscard]] bool aligned(int64_t width) const { return starts_aligned(width) && line_length % width == 0; }
};

/// A way to read a real factor that is not a matrix in memory, such as a convolution's windows.
struct View {
  /// They define what view.cl asks for.
  std::vector<Source> sources;
  /// Its VIEW_ARGUMENTS.
  std::vector<Argument> arguments;
  /// What each of the factor's lines adds to the memory that is read.
  double bytes_per_line;
  Settings macros = {};
};

/// A launch before the product, which writes both factors to scratch memory.
struct Preparation {
  std::array<int64_t, 2> factor_bytes;
  /// What it reads and writes.
  double moved_bytes;
  /// Gets where A and B go, in bytes.
  std::function<Launch(std::array<int64_t, 2>)> launch;
};

struct Product {
  Precision precision;
  int64_t m, n, k, batch;
  Factor a, b;
  Result c;
  Math math = kPlain;
  Shortcut shortcut = kNoShortcut;
  /// For the one factor that is `viewed`.
  std::optional<View> view = {};
  std::optional<Preparation> preparation = {};
  /// Whether an f32 factor may be rounded to 16 bits.
  bool may_round = false;
  /// If B is normalized, what is added to its mean square.
  std::optional<float> norm_epsilon = {};

  [[nodiscard]] const Factor& large_factor() const { return m >= n ? a : b; }
  [[nodiscard]] int64_t stored_bytes() const { return static_cast<int64_t>(element_bytes(precision)); }
  [[nodiscard]] int64_t sum_bytes() const { return static_cast<int64_t>(element_bytes(sum_precision(precision))); }
  [[nodiscard]] double outputs() const {
    return static_cast<double>(m) * static_cast<double>(n) * static_cast<double>(batch);
  }
  [[nodiscard]] double flops() const { return (is_complex(precision) ? 8 : 2) * outputs() * static_cast<double>(k); }
  /// That of the factor that is quantized, or null.
  [[nodiscard]] const quantized::Format* format() const { return a.format != nullptr ? a.format : b.format; }
  /// Of A, B and C.
  [[nodiscard]] double bytes() const;
};

/// A for operand 0, and B for 1.
Factor factor_of(const Problem& problem, size_t operand);
Product product_of(const Problem& problem);
/// The same as the matrix units take it: in 16 bits, where its math allows rounding an f32 factor.
Product rounded_product_of(const Problem& problem);

}  // namespace hone::kernels::gemm
