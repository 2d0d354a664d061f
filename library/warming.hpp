#pragma once

#include "library/engine.hpp"

namespace hone::blas {

/// Compiles what each family chooses for small, middle and large problems of each variant, and the untuned steps.
void warm(Engine& engine, cl_command_queue queue, Precision precision);

}  // namespace hone::blas
