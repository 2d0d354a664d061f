#include "kernels/catalogue.hpp"

#include <vector>

#include "core/error.hpp"
#include "kernels/axpy/family.hpp"
#include "kernels/dot/family.hpp"
#include "kernels/fft/family.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemv/family.hpp"
#include "kernels/ger/family.hpp"
#include "kernels/omatcopy/family.hpp"

namespace hone::kernels {

std::span<const Family> families() {
  static const std::vector<Family> all = {
      gemm::family(), axpy::family(), dot::family(), gemv::family(), ger::family(), omatcopy::family(), fft::family(),
  };
  return all;
}

const Family* find_family(std::string_view name) {
  for (const Family& family : families()) {
    if (same_ignoring_case(family.name, name)) return &family;
  }
  return nullptr;
}

const Family& family_named(std::string_view name) {
  if (const Family* family = find_family(name)) return *family;
  std::vector<std::string_view> names;
  for (const Family& family : families()) names.push_back(family.name);
  throw UsageError("unknown family '", excerpt(name), "': Hone has kernels for ", join(names, ", "));
}

}  // namespace hone::kernels
