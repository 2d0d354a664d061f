#pragma once

#include "core/catalogue.hpp"

namespace hone::kernels {

/// The families that Hone has kernels for.
const Catalogue& catalogue();
/// Those, and the family that holds the crossovers of libhone_blas: all whose results are compiled in.
const Catalogue& stored_families();

}  // namespace hone::kernels
