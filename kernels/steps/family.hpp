#pragma once

#include "core/family.hpp"

namespace hone::kernels::steps {

/// The steps as a family with nothing to tune, so that they are verified like any other kernel.
const Family& family();

}  // namespace hone::kernels::steps
