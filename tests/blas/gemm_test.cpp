// GEMM against OpenBLAS.
#include <cblas.h>

#include "tests/blas/operands.hpp"

namespace hone::test {
namespace {

template <typename Element>
void compare_with_openblas(Precision precision, size_t rounds) {
  const Session session(find_device(""));
  if (!describe(session.device).supports(precision)) return;
  Random random(static_cast<uint64_t>(precision));
  for (size_t round = 0; round < rounds; ++round) {
    const size_t m = 1 + random() % 70;
    const size_t n = 1 + random() % 70;
    const size_t k = 1 + random() % 300;
    const size_t batch = 1 + random() % 3;
    const bool rows = random() % 2 == 0;
    const auto transa = static_cast<Transpose>(HONE_NO_TRANSPOSE + (round + 2) % 3);
    const auto transb = static_cast<Transpose>(HONE_NO_TRANSPOSE + round / 3 % 3);
    const auto make = [&](bool flipped, size_t height, size_t width) {
      return Matrices(session, precision, flipped != rows ? width : height, flipped != rows ? height : width, batch,
                      random);
    };
    Matrices a = make(transa != Transpose::no, m, k);
    Matrices b = make(transb != Transpose::no, k, n);
    Matrices c = make(false, m, n);
    const Number alpha = 2;
    const Number beta = round % 2 == 0 ? -1 : 0;
    const Layout layout = rows ? Layout::row_major : Layout::column_major;
    REQUIRE(gemm_strided_batched<Element>(layout, transa, transb, m, n, k, 2, a.view(), b.view(),
                                          static_cast<float>(beta.real()), c.view(), batch, session.queue())
                .ok());
    for (size_t i = 0; i < batch; ++i) {
      cblas_zgemm(static_cast<CBLAS_ORDER>(layout), static_cast<CBLAS_TRANSPOSE>(transa),
                  static_cast<CBLAS_TRANSPOSE>(transb), int(m), int(n), int(k), &alpha, a.host(i), int(a.ld), b.host(i),
                  int(b.ld), &beta, c.host(i), int(c.ld));
    }
    CHECK_MESSAGE(c.data.error(session.queue) == 0, name(precision), " round ", round);
  }
  hone_release(session.context());
}

}  // namespace

TEST_CASE("GEMM agrees with OpenBLAS in each precision, layout and transpose") {
  compare_with_openblas<float>(Precision::f32, 18);
  compare_with_openblas<double>(Precision::f64, 3);
  compare_with_openblas<Half>(Precision::f16, 2);
  compare_with_openblas<BFloat16>(Precision::bf16, 2);
  compare_with_openblas<std::complex<float>>(Precision::c32, 9);
  compare_with_openblas<std::complex<double>>(Precision::c64, 2);
}

}  // namespace hone::test
