#include "kernels/fft/host.hpp"

#include <bit>
#include <numbers>

#include "kernels/fft/factors.hpp"

namespace hone::kernels::fft {

Number root_of_unity(int64_t exponent, int64_t n) {
  // Whole quarter turns are exact.
  const int64_t quarters = 4 * (exponent % n);
  const long double angle =
      std::numbers::pi_v<long double> / 2 * static_cast<long double>(quarters % n) / static_cast<long double>(n);
  Number root(static_cast<double>(std::cos(angle)), static_cast<double>(-std::sin(angle)));
  for (int64_t turn = 0; turn < quarters / n; ++turn) root = {root.imag(), -root.real()};
  return root;
}

std::vector<Number> bluestein_chirp(int64_t n) {
  std::vector<Number> chirp(static_cast<size_t>(n));
  for (int64_t j = 0; j < n; ++j) chirp[j] = root_of_unity(j * j, 2 * n);
  return chirp;
}

std::vector<Number> bluestein_spectrum(int64_t n, int64_t padded) {
  const std::vector<Number> chirp = bluestein_chirp(n);
  std::vector<Number> wrapped(static_cast<size_t>(padded));
  for (int64_t j = 0; j < n; ++j)
    wrapped[j] = wrapped[(padded - j) % padded] = std::conj(chirp[j]) / static_cast<double>(padded);
  return HostTransform(padded)(std::move(wrapped));
}

HostTransform::HostTransform(int64_t length) {
  const int64_t padded =
      is_smooth(length) ? length : static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(2 * length)));
  if (padded != length) {
    chirp_ = bluestein_chirp(length);
    spectrum_ = bluestein_spectrum(length, padded);
  }
  for (int64_t k = 0; k < padded; ++k) roots_.push_back(root_of_unity(k, padded));
}

std::vector<Number> HostTransform::operator()(std::vector<Number> points) const {
  if (chirp_.empty()) return by_factors(points);
  for (size_t j = 0; j < chirp_.size(); ++j) points[j] *= chirp_[j];
  points.resize(roots_.size());
  points = by_factors(points);
  for (size_t k = 0; k < points.size(); ++k) points[k] = std::conj(points[k] * spectrum_[k]);
  points = by_factors(points);
  points.resize(chirp_.size());
  for (size_t k = 0; k < points.size(); ++k) points[k] = std::conj(points[k]) * chirp_[k];
  return points;
}

std::vector<Number> HostTransform::by_factors(const std::vector<Number>& points) const {
  std::vector<Number> result(points.size());
  recurse(points.data(), 1, result);
  return result;
}

// Decimation in time by the smallest factor.
void HostTransform::recurse(const Number* in, size_t step, std::span<Number> out) const {
  if (out.size() == 1) {
    out[0] = *in;
    return;
  }
  const auto radix = static_cast<size_t>(smallest_factor(std::ssize(out)));
  const size_t rest = out.size() / radix;
  for (size_t r = 0; r < radix; ++r) recurse(in + r * step, radix * step, out.subspan(r * rest, rest));
  std::array<Number, kMaxRadix> terms;
  for (size_t k = 0; k < rest; ++k) {
    for (size_t r = 0; r < radix; ++r) terms[r] = out[r * rest + k] * roots_[r * k * step];
    for (size_t q = 0; q < radix; ++q) {
      Number sum = terms[0];
      for (size_t r = 1, power = q; r < radix; ++r, power += power + q < radix ? q : q - radix)
        sum += terms[r] * roots_[power * rest * step];
      out[q * rest + k] = sum;
    }
  }
}

}  // namespace hone::kernels::fft
