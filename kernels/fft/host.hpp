// Transforms on the host, in double precision, for the kernels' tables and as their reference.
#pragma once

#include <span>
#include <vector>

#include "core/precision.hpp"

namespace hone::kernels::fft {

/// exp(-2 pi i exponent / n), rounded once.
Number root_of_unity(int64_t exponent, int64_t n);

/// exp(-pi i j^2 / n) for each j below n.
std::vector<Number> bluestein_chirp(int64_t n);
/// The transform of the conjugate chirp, wrapped around a padded length and divided by it.
std::vector<Number> bluestein_spectrum(int64_t n, int64_t padded);

/// The forward transform of one length.
class HostTransform {
 public:
  explicit HostTransform(int64_t length);
  [[nodiscard]] std::vector<Number> operator()(std::vector<Number> points) const;

 private:
  [[nodiscard]] std::vector<Number> by_factors(const std::vector<Number>& points) const;
  void recurse(const Number* in, size_t step, std::span<Number> out) const;

  std::vector<Number> roots_;
  /// Empty unless the length has a large prime factor.
  std::vector<Number> chirp_, spectrum_;
};

}  // namespace hone::kernels::fft
