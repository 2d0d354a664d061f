#pragma once

#include <cblas.h>

#include "tests/blas/operands.hpp"

namespace hone::test {

template <typename Element>
Scalar<Element> scalar(Number value) {
  if constexpr (std::is_arithmetic_v<Scalar<Element>>) {
    return static_cast<Scalar<Element>>(value.real());
  } else {
    return Scalar<Element>(value);
  }
}

/// Seeded options, sizes, offsets and increments, in Hone's terms and in CBLAS's.
class Draws {
 public:
  Draws(Precision precision, uint64_t seed, size_t largest) : precision_(precision), random_(seed), largest_(largest) {}

 protected:
  template <typename Option>
  Option any(int first, size_t count) {
    return static_cast<Option>(first + static_cast<int>(random_() % count));
  }

  void draw_options() {
    layout_ = any<Layout>(HONE_ROW_MAJOR, 2);
    trans_ = any<Transpose>(HONE_NO_TRANSPOSE, 3);
    triangle_ = any<Triangle>(HONE_UPPER, 2);
    diagonal_ = any<Diagonal>(HONE_NON_UNIT, 2);
    side_ = any<Side>(HONE_LEFT, 2);
    hermitian_ = any<bool>(0, 2);
    beta_ = any<bool>(0, 2) ? -alpha_ : 0.0;
  }

  size_t size() { return 1 + random_() % largest_; }
  StridedVector vector(size_t n, int increment = 0) {
    constexpr std::array increments = {1, 1, 3, -2};
    return {session_, precision_, n, increment != 0 ? increment : increments.at(random_() % 4), random_};
  }
  Matrices matrix(size_t rows, size_t columns, Transpose op = Transpose::no, size_t batch = 1) {
    if ((op != Transpose::no) != (layout_ == Layout::row_major)) std::swap(rows, columns);
    return {session_, precision_, rows, columns, batch, random_};
  }
  Matrices square(size_t n) { return matrix(n, n); }

  [[nodiscard]] double error(const auto& operand) const { return operand.data.error(session_.queue); }
  [[nodiscard]] bool wide() const { return sum_precision(precision_) == precision_; }
  // The 16-bit types round a rank update's product before they add to it.
  [[nodiscard]] double rounding(size_t magnitude) const {
    return wide() ? 0 : 4 * unit_roundoff(precision_) * static_cast<double>(magnitude);
  }
  [[nodiscard]] cl_command_queue queue() const { return session_.queue(); }
  [[nodiscard]] CBLAS_ORDER order() const { return static_cast<CBLAS_ORDER>(layout_); }
  [[nodiscard]] CBLAS_TRANSPOSE trans() const { return static_cast<CBLAS_TRANSPOSE>(trans_); }
  [[nodiscard]] CBLAS_UPLO uplo() const { return static_cast<CBLAS_UPLO>(triangle_); }
  [[nodiscard]] CBLAS_DIAG diag() const { return static_cast<CBLAS_DIAG>(diagonal_); }
  [[nodiscard]] CBLAS_SIDE side() const { return static_cast<CBLAS_SIDE>(side_); }

  Session session_{find_device("")};
  Precision precision_;
  Random random_;
  size_t largest_;
  Number alpha_ = {2, is_complex(precision_) ? 1.0 : 0.0};
  Number beta_;
  Layout layout_{};
  Transpose trans_{};
  Triangle triangle_{};
  Diagonal diagonal_{};
  Side side_{};
  bool hermitian_ = false;
};

}  // namespace hone::test
