// Describes epilogue.cl, which products and convolutions share.
#pragma once

#include "core/routine.hpp"
#include "core/schedule.hpp"

namespace hone::kernels::gemm {

enum Bias : int64_t { kNoBias, kPerRow, kPerColumn };
/// The last three are gates, which only products have: they apply the first three to the old result, as a factor.
enum Activation : int64_t { kIdentity, kRelu, kGelu, kSilu, kReglu, kGeglu, kSwiglu };
constexpr bool is_gate(Activation activation) { return activation >= kReglu; }
constexpr Activation without_gate(Activation activation) {
  return is_gate(activation) ? Activation{activation - kReglu + kRelu} : activation;
}

inline constexpr Field kActivationField = {.name = "activation",
                                           .kind = Field::Kind::option,
                                           .help = "Applied to each result",
                                           .labels = "none relu gelu silu",
                                           .synonyms = "swish=silu",
                                           .aliases = "activation_type"};

inline constexpr Field kActivationOrGateField = [] {
  Field field = kActivationField;
  field.labels = "none relu gelu silu reglu geglu swiglu";
  return field;
}();

/// A batch with two dimensions. After each `inner_batch` products, A, B and C move on by so many elements more.
struct Nesting {
  int64_t inner_batch;
  std::array<int64_t, 3> skips;
};

/// How sums become C, which is the call's third operand. The fourth is any bias.
struct Result {
  Precision type;
  int64_t ld, stride;
  Bias bias = kNoBias;
  int64_t bias_stride = 0;
  Activation activation = kIdentity;
  /// If not 0, C is folded as epilogue.cl describes, and its images are this far apart.
  int64_t image_stride = 0;
  std::optional<Nesting> nesting = {};

  /// Its C_ARGUMENTS and C_MEMBERS.
  [[nodiscard]] std::vector<Argument> arguments() const;
  /// The compiler options that select it, in a kernel of this precision.
  [[nodiscard]] std::string options(Precision kernel) const;
};

/// The compiler option that selects it in activation.cl.
const char* activation_option(Activation activation);

/// The host reference, for a result that is stored in this precision.
ExpectedValue activated(ExpectedValue sum, Activation activation, Precision precision);

}  // namespace hone::kernels::gemm
