#pragma once

#include "core/catalogue.hpp"

namespace hone::kernels {

/// The families that Hone has kernels for.
const Catalogue& catalogue();

}  // namespace hone::kernels
