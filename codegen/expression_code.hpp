#pragma once

#include "kernels/spec/spec.hpp"

namespace hone::codegen {

/// A spec's expression as C, for the configuration in the scope. The code reads the sizes from `size`, and marks the
/// hone_attempt `a` as failed where Python would raise an exception. Throws if C cannot say it.
std::string expression_code(const spec::Spec& spec, const spec::Expression& expression, const spec::Scope& scope);

/// A double in C.
std::string number_code(double value);

}  // namespace hone::codegen
