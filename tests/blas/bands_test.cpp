// The routines on symmetric, triangular and banded matrices, in each storage, against OpenBLAS.
#include "tests/blas/draws.hpp"

namespace hone::test {
namespace {

template <typename Element>
class BandComparison : public Draws {
 public:
  using Draws::Draws;

  void everything(size_t rounds) {
    if (!describe(session_.device).supports(precision_)) return;
    for (size_t round = 0; round < rounds * test_rounds(); ++round) {
      INFO(name(precision_), " round ", round);
      general(), hermitian_products(), triangular_products(), solutions(), updates();
    }
    hone_release(session_.context());
  }

 private:
  void general() {
    draw_options();
    const size_t m = size(), n = size(), kl = diagonals(), ku = diagonals();
    Matrices a = banded(kl + ku, layout_ == kColumns ? n : m);
    StridedVector x = vector(trans_ == Transpose::no ? n : m), y = vector(trans_ == Transpose::no ? m : n);
    REQUIRE(gbmv<Element>(layout_, trans_, m, n, kl, ku, alpha(), a.view(), x.view(), beta(), y.view(), queue()).ok());
    cblas_zgbmv(order(), trans(), int(m), int(n), int(kl), int(ku), &alpha_, a.host(), int(a.ld), x.host(), x.increment,
                &beta_, y.host(), y.increment);
    CHECK(error(y) == 0);
  }

  void hermitian_products() {
    draw_options();
    const size_t n = size(), k = diagonals();
    Matrices a = square(n), band = banded(k, n);
    StridedVector ap = packed(n), x = vector(n), y = vector(n), z = vector(n), w = vector(n);
    REQUIRE(hemv<Element>(layout_, triangle_, n, alpha(), a.view(), x.view(), beta(), y.view(), queue()).ok());
    cblas_zhemv(order(), uplo(), int(n), &alpha_, a.host(), int(a.ld), x.host(), x.increment, &beta_, y.host(),
                y.increment);
    REQUIRE(hbmv<Element>(layout_, triangle_, n, k, alpha(), band.view(), x.view(), beta(), z.view(), queue()).ok());
    cblas_zhbmv(order(), uplo(), int(n), int(k), &alpha_, band.host(), int(band.ld), x.host(), x.increment, &beta_,
                z.host(), z.increment);
    REQUIRE(hpmv<Element>(layout_, triangle_, n, alpha(), ap.array(), x.view(), beta(), w.view(), queue()).ok());
    cblas_zhpmv(order(), uplo(), int(n), &alpha_, ap.host(), x.host(), x.increment, &beta_, w.host(), w.increment);
    CHECK(error(y) == 0);
    CHECK(error(z) == 0);
    CHECK(error(w) == 0);
  }

  void triangular_products() {
    draw_options();
    const size_t n = size(), k = diagonals();
    Matrices a = square(n), band = banded(k, n);
    StridedVector ap = packed(n), x = vector(n), y = vector(n), z = vector(n);
    REQUIRE(trmv<Element>(layout_, triangle_, trans_, diagonal_, n, a.view(), x.view(), queue()).ok());
    cblas_ztrmv(order(), uplo(), trans(), diag(), int(n), a.host(), int(a.ld), x.host(), x.increment);
    REQUIRE(tbmv<Element>(layout_, triangle_, trans_, diagonal_, n, k, band.view(), y.view(), queue()).ok());
    cblas_ztbmv(order(), uplo(), trans(), diag(), int(n), int(k), band.host(), int(band.ld), y.host(), y.increment);
    REQUIRE(tpmv<Element>(layout_, triangle_, trans_, diagonal_, n, ap.array(), z.view(), queue()).ok());
    cblas_ztpmv(order(), uplo(), trans(), diag(), int(n), ap.host(), z.host(), z.increment);
    CHECK(error(x) == 0);
    CHECK(error(y) == 0);
    CHECK(error(z) == 0);
  }

  void solutions() {
    draw_options();
    const size_t n = size(), k = diagonals();
    Matrices band = banded(k, n);
    StridedVector ap = packed(n), x = vector(n), y = vector(n);
    // A dominant diagonal keeps the solutions small.
    for (Mirrored* matrix : {&band.data, &ap.data}) {
      for (Number& value : matrix->values) value /= 64;
    }
    const bool diagonal_leads = (triangle_ == Triangle::lower) == (layout_ == kColumns);
    for (size_t i = 0; i < n; ++i) {
      band.host()[i * band.ld + (diagonal_leads ? 0 : k)] = i % 2 == 0 ? alpha_ : -3.0;
      ap.host()[diagonal_leads ? i * (2 * n - i + 1) / 2 : i * (i + 3) / 2] = i % 2 == 0 ? alpha_ : -3.0;
    }
    band.data.upload(session_), ap.data.upload(session_);
    REQUIRE(tbsv<Element>(layout_, triangle_, trans_, diagonal_, n, k, band.view(), x.view(), queue()).ok());
    cblas_ztbsv(order(), uplo(), trans(), diag(), int(n), int(k), band.host(), int(band.ld), x.host(), x.increment);
    REQUIRE(tpsv<Element>(layout_, triangle_, trans_, diagonal_, n, ap.array(), y.view(), queue()).ok());
    cblas_ztpsv(order(), uplo(), trans(), diag(), int(n), ap.host(), y.host(), y.increment);
    CHECK(error(x) <= (wide() ? 400 : 40) * unit_roundoff(precision_));
    CHECK(error(y) <= (wide() ? 400 : 40) * unit_roundoff(precision_));
  }

  void updates() {
    draw_options();
    const size_t n = size();
    Matrices a = square(n);
    StridedVector ap = packed(n), x = vector(n), y = vector(n);
    REQUIRE(her<Element>(layout_, triangle_, n, -2, x.view(), a.view(), queue()).ok());
    cblas_zher(order(), uplo(), int(n), -2, x.host(), x.increment, a.host(), int(a.ld));
    REQUIRE(her2<Element>(layout_, triangle_, n, alpha(), x.view(), y.view(), a.view(), queue()).ok());
    cblas_zher2(order(), uplo(), int(n), &alpha_, x.host(), x.increment, y.host(), y.increment, a.host(), int(a.ld));
    REQUIRE(hpr<Element>(layout_, triangle_, n, 3, y.view(), ap.array(), queue()).ok());
    cblas_zhpr(order(), uplo(), int(n), 3, y.host(), y.increment, ap.host());
    REQUIRE(hpr2<Element>(layout_, triangle_, n, alpha(), x.view(), y.view(), ap.array(), queue()).ok());
    cblas_zhpr2(order(), uplo(), int(n), &alpha_, x.host(), x.increment, y.host(), y.increment, ap.host());
    CHECK(error(a) == 0);
    CHECK(error(ap) == 0);
  }

  // Narrow, or perhaps wider than the matrix.
  size_t diagonals() { return any<bool>(0, 2) ? random_() % 4 : size(); }
  Matrices banded(size_t off_diagonals, size_t lines) {
    return {session_, precision_, off_diagonals + 1, lines, 1, random_};
  }
  StridedVector packed(size_t n) { return vector(n * (n + 1) / 2, 1); }
  [[nodiscard]] Scalar<Element> alpha() const { return scalar<Element>(alpha_); }
  [[nodiscard]] Scalar<Element> beta() const { return scalar<Element>(beta_); }
};

}  // namespace

TEST_CASE("each storage agrees with OpenBLAS in f32") { BandComparison<float>(Precision::f32, 1, 150).everything(6); }

TEST_CASE("each storage agrees with OpenBLAS in c32") {
  BandComparison<std::complex<float>>(Precision::c32, 2, 150).everything(8);
}

TEST_CASE("each storage agrees with OpenBLAS in f16") { BandComparison<Half>(Precision::f16, 3, 60).everything(1); }

}  // namespace hone::test
