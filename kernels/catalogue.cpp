#include "kernels/catalogue.hpp"

#include "kernels/attention/family.hpp"
#include "kernels/axpy/family.hpp"
#include "kernels/band/family.hpp"
#include "kernels/conv/family.hpp"
#include "kernels/dot/family.hpp"
#include "kernels/fft/family.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemv/family.hpp"
#include "kernels/ger/family.hpp"
#include "kernels/offload/family.hpp"
#include "kernels/omatcopy/family.hpp"
#include "kernels/rows/families.hpp"
#include "kernels/syr/family.hpp"

namespace hone::kernels {

const Catalogue& catalogue() {
  static const Catalogue all({
      gemm::family(),
      axpy::family(),
      dot::family(),
      gemv::family(),
      ger::family(),
      omatcopy::family(),
      fft::family(),
      band::family(),
      syr::family(),
      conv::family(),
      attention::family(),
      rows::elementwise::family(),
      rows::norm::family(),
      rows::rope::family(),
  });
  return all;
}

const Catalogue& stored_families() {
  static const Catalogue all = catalogue().with(offload::family());
  return all;
}

}  // namespace hone::kernels
