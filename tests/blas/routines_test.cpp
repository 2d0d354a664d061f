// The routines around GEMM against OpenBLAS, with seeded options, sizes, offsets and increments.
#include "tests/blas/draws.hpp"

namespace hone::test {
namespace {

template <typename Element>
class Comparison : public Draws {
 public:
  using Draws::Draws;

  void vectors() {
    const size_t n = size() * (wide() ? 90 : 1);
    StridedVector x = vector(n), y = vector(n), z = vector(n, 2);
    REQUIRE(axpy<Element>(n, alpha(), x.view(), y.view(), queue()).ok());
    cblas_zaxpy(int(n), &alpha_, x.host(), x.increment, y.host(), y.increment);
    REQUIRE(swap<Element>(n, x.view(), y.view(), queue()).ok());
    cblas_zswap(int(n), x.host(), x.increment, y.host(), y.increment);
    REQUIRE(copy<Element>(n, x.view(), z.view(), queue()).ok());
    cblas_zcopy(int(n), x.host(), x.increment, z.host(), z.increment);
    REQUIRE(scal<Element>(n, alpha(), z.view(), queue()).ok());
    cblas_zscal(int(n), &alpha_, z.host(), z.increment);
    CHECK(error(x) + error(y) + error(z) == 0);

    StridedVector result = vector(2, 1);
    REQUIRE(dot<Element>(n, x.view(), y.view(), {result.data.buffer(), result.offset}, queue()).ok());
    REQUIRE(dotc<Element>(n, x.view(), y.view(), {result.data.buffer(), result.offset + 1}, queue()).ok());
    cblas_zdotu_sub(int(n), x.host(), x.increment, y.host(), y.increment, result.host());
    cblas_zdotc_sub(int(n), x.host(), x.increment, y.host(), y.increment, result.host() + 1);
    CHECK(error(result) == 0);

    Mirrored reals(real_precision(precision_), 3, random_);
    reals.upload(session_);
    REQUIRE(nrm2<Element>(n, z.view(), {reals.buffer(), 1}, queue()).ok());
    REQUIRE(asum<Element>(n, z.view(), {reals.buffer(), 2}, queue()).ok());
    reals.values = {reals.values[0], cblas_dznrm2(int(n), z.host(), 2), cblas_dzasum(int(n), z.host(), 2)};
    CHECK(reals.error(session_.queue) <= 4 * unit_roundoff(precision_) * reals.values[1].real());
    cl_uint index = 0;
    const cl::Buffer place = allocate(session_.context, 3 * sizeof index);
    REQUIRE(iamax<Element>(n, z.view(), {place(), 2}, queue()).ok());
    session_.queue.enqueueReadBuffer(place, CL_TRUE, 2 * sizeof index, sizeof index, &index);
    CHECK(index == cblas_izamax(int(n), z.host(), 2));
  }

  void matrix_vector() {
    draw_options();
    const size_t m = size(), n = size();
    Matrices a = matrix(m, n), b = matrix(m, n, trans_);
    StridedVector x = vector(trans_ == Transpose::no ? n : m), y = vector(trans_ == Transpose::no ? m : n);
    REQUIRE(gemv<Element>(layout_, trans_, m, n, alpha(), a.view(), x.view(), beta(), y.view(), queue()).ok());
    cblas_zgemv(order(), trans(), int(m), int(n), &alpha_, a.host(), int(a.ld), x.host(), x.increment, &beta_, y.host(),
                y.increment);
    REQUIRE(omatcopy<Element>(layout_, trans_, m, n, alpha(), a.view(), b.view(), queue()).ok());
    cblas_zomatcopy(order(), trans(), int(m), int(n), reinterpret_cast<double*>(&alpha_),
                    reinterpret_cast<double*>(a.host()), int(a.ld), reinterpret_cast<double*>(b.host()), int(b.ld));
    StridedVector u = vector(m), v = vector(n);
    REQUIRE((hermitian_ ? gerc<Element> : ger<Element>)(layout_, m, n, alpha(), u.view(), v.view(), a.view(), queue(),
                                                        nullptr)
                .ok());
    (hermitian_ ? cblas_zgerc : cblas_zgeru)(order(), int(m), int(n), &alpha_, u.host(), u.increment, v.host(),
                                             v.increment, a.host(), int(a.ld));
    CHECK(error(y) == 0);
    CHECK(error(b) == 0);
    CHECK(error(a) == 0);
  }

  void symmetric() {
    draw_options();
    const size_t m = size(), n = size();
    Matrices a = square(side_ == Side::left ? m : n), b = matrix(m, n), c = matrix(m, n);
    REQUIRE((hermitian_ ? hemm<Element> : symm<Element>)(layout_, side_, triangle_, m, n, alpha(), a.view(), b.view(),
                                                         beta(), c.view(), queue(), nullptr)
                .ok());
    (hermitian_ ? cblas_zhemm : cblas_zsymm)(order(), side(), uplo(), int(m), int(n), &alpha_, a.host(), int(a.ld),
                                             b.host(), int(b.ld), &beta_, c.host(), int(c.ld));
    CHECK(error(c) == 0);
  }

  void rank_updates() {
    draw_options();
    if (trans_ != Transpose::no) trans_ = hermitian_ ? Transpose::conjugate : Transpose::yes;
    const size_t n = size(), k = size();
    Matrices a = matrix(n, k, trans_), b = matrix(n, k, trans_), c = square(n), d = square(n);
    if (hermitian_) {
      REQUIRE(herk<Element>(layout_, triangle_, trans_, n, k, 2, a.view(), -1, c.view(), queue()).ok());
      cblas_zherk(order(), uplo(), trans(), int(n), int(k), 2, a.host(), int(a.ld), -1, c.host(), int(c.ld));
      REQUIRE(her2k<Element>(layout_, triangle_, trans_, n, k, alpha(), a.view(), b.view(), 2, d.view(), queue()).ok());
      cblas_zher2k(order(), uplo(), trans(), int(n), int(k), &alpha_, a.host(), int(a.ld), b.host(), int(b.ld), 2,
                   d.host(), int(d.ld));
    } else {
      REQUIRE(syrk<Element>(layout_, triangle_, trans_, n, k, alpha(), a.view(), beta(), c.view(), queue()).ok());
      cblas_zsyrk(order(), uplo(), trans(), int(n), int(k), &alpha_, a.host(), int(a.ld), &beta_, c.host(), int(c.ld));
      REQUIRE(syr2k<Element>(layout_, triangle_, trans_, n, k, alpha(), a.view(), b.view(), beta(), d.view(), queue())
                  .ok());
      cblas_zsyr2k(order(), uplo(), trans(), int(n), int(k), &alpha_, a.host(), int(a.ld), b.host(), int(b.ld), &beta_,
                   d.host(), int(d.ld));
    }
    CHECK(error(c) <= rounding(4 * k));
    CHECK(error(d) <= rounding(4 * k));
  }

  void triangular() {
    draw_options();
    const size_t m = size(), n = size(), k = side_ == Side::left ? m : n;
    Matrices a = square(k), b = matrix(m, n), c = matrix(m, n);
    REQUIRE(
        trmm<Element>(layout_, side_, triangle_, trans_, diagonal_, m, n, alpha(), a.view(), b.view(), queue()).ok());
    cblas_ztrmm(order(), side(), uplo(), trans(), diag(), int(m), int(n), &alpha_, a.host(), int(a.ld), b.host(),
                int(b.ld));
    CHECK(error(b) == 0);

    // A dominant diagonal keeps the solutions small.
    for (Number& value : a.data.values) value /= 64;
    for (size_t i = 0; i < k; ++i) a.host()[i * a.ld + i] = i % 2 == 0 ? alpha_ : -3.0;
    a.data.upload(session_);
    StridedVector x = vector(k);
    REQUIRE(
        trsm<Element>(layout_, side_, triangle_, trans_, diagonal_, m, n, alpha(), a.view(), c.view(), queue()).ok());
    cblas_ztrsm(order(), side(), uplo(), trans(), diag(), int(m), int(n), &alpha_, a.host(), int(a.ld), c.host(),
                int(c.ld));
    REQUIRE(trsv<Element>(layout_, triangle_, trans_, diagonal_, k, a.view(), x.view(), queue()).ok());
    cblas_ztrsv(order(), uplo(), trans(), diag(), int(k), a.host(), int(a.ld), x.host(), x.increment);
    CHECK(error(c) <= (wide() ? 400 : 40) * unit_roundoff(precision_));
    CHECK(error(x) <= (wide() ? 400 : 40) * unit_roundoff(precision_));
  }

  // Few or many matrices, in order or shuffled, with equal scalars or their own.
  void batched(size_t batch, bool shuffled, bool own_scalars) {
    draw_options();
    const size_t m = 1 + size() / 4, n = 1 + size() / 4, k = 1 + size() / 8;
    std::array all = {matrix(m, k, trans_, batch), matrix(k, n, Transpose::no, batch),
                      matrix(m, n, Transpose::no, batch)};
    std::array<std::vector<size_t>, 3> offsets;
    for (size_t operand = 0; operand < all.size(); ++operand) {
      for (size_t i = 0; i < batch; ++i) offsets[operand].push_back(all[operand].offset + i * all[operand].stride);
      if (shuffled) std::ranges::shuffle(offsets[operand], random_);
    }
    std::vector<Scalar<Element>> alphas, betas;
    for (size_t i = 0; i < batch; ++i) {
      const Number alpha = own_scalars ? alpha_ * static_cast<double>(i % 3) : alpha_;
      const Number beta = own_scalars && i % 2 == 0 ? 1.0 : beta_;
      alphas.push_back(scalar<Element>(alpha)), betas.push_back(scalar<Element>(beta));
      const auto at = [&](size_t operand) { return &all[operand].data.values[offsets[operand][i]]; };
      cblas_zgemm(order(), trans(), CblasNoTrans, int(m), int(n), int(k), &alpha, at(0), int(all[0].ld), at(1),
                  int(all[1].ld), &beta, at(2), int(all[2].ld));
    }
    const auto list = [&](size_t i) { return MatrixList{all[i].data.buffer(), all[i].ld, offsets[i].data()}; };
    REQUIRE(gemm_batched<Element>(layout_, trans_, Transpose::no, m, n, k, alphas.data(), list(0), list(1),
                                  betas.data(), list(2), batch, queue())
                .ok());
    CHECK(error(all[2]) == 0);
  }

  void everything(size_t rounds) {
    if (!describe(session_.device).supports(precision_)) return;
    for (size_t round = 0; round < rounds * test_rounds(); ++round) {
      INFO(name(precision_), " round ", round);
      vectors(), matrix_vector(), symmetric(), rank_updates(), triangular();
      batched(round % 4 == 3 ? 3 : 11, round % 4 != 2, round % 2 == 1);
    }
    hone_release(session_.context());
  }

 private:
  [[nodiscard]] Scalar<Element> alpha() const { return scalar<Element>(alpha_); }
  [[nodiscard]] Scalar<Element> beta() const { return scalar<Element>(beta_); }
};

}  // namespace

TEST_CASE("each routine agrees with OpenBLAS in f32") { Comparison<float>(Precision::f32, 1, 100).everything(4); }

TEST_CASE("each routine agrees with OpenBLAS in c32") {
  Comparison<std::complex<float>>(Precision::c32, 2, 100).everything(4);
}

TEST_CASE("each routine agrees with OpenBLAS in c64 and f16") {
  Comparison<std::complex<double>>(Precision::c64, 4, 100).everything(1);
  Comparison<Half>(Precision::f16, 5, 100).everything(1);
}

TEST_SUITE("portable kernels") {
  TEST_CASE("the steps between the tuned kernels") {
    Comparison<std::complex<float>> comparison(Precision::c32, 7, 70);
    comparison.symmetric(), comparison.rank_updates(), comparison.triangular(), comparison.batched(7, true, true);
  }
}

}  // namespace hone::test
