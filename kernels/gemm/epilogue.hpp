// Describes epilogue.cl, which products and convolutions share.
#pragma once

#include "core/routine.hpp"

namespace hone::kernels::gemm {

enum Bias : int64_t { kNoBias, kPerRow, kPerColumn };
enum Activation : int64_t { kIdentity, kRelu, kGelu, kSilu };

inline constexpr Field kActivationField = {.name = "activation",
                                           .kind = Field::Kind::option,
                                           .help = "Applied to each result",
                                           .labels = "none relu gelu silu",
                                           .synonyms = "swish=silu",
                                           .aliases = "activation_type"};

/// The compiler options that select them.
std::string epilogue_options(Bias bias, Activation activation);

/// The host reference, for a result that is stored in this precision.
ExpectedValue activated(ExpectedValue sum, Activation activation, Precision precision);

}  // namespace hone::kernels::gemm
