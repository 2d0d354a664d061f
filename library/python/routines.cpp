#include "library/python/forms/batches.hpp"
#include "library/python/forms/matrices.hpp"
#include "library/python/forms/matrix_vector.hpp"
#include "library/python/forms/vectors.hpp"
#include "library/python/forms/windows.hpp"

namespace hone::python {

void define_routines(nb::module_& m) {
  using namespace nb::literals;
  using forms::Banded, forms::Full, forms::Packed;
#include "library/python/definitions.inc"
}

}  // namespace hone::python
