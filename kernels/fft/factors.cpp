#include "kernels/fft/factors.hpp"

#include <algorithm>
#include <cmath>

namespace hone::kernels::fft {
namespace {

// Adds the ways to write n as `count` more falling factors, smallest first factor first, until there are enough.
void complete_factors(Factors& chosen, int64_t n, int64_t limit, int count, size_t enough, std::vector<Factors>& ways) {
  if (count == 0) {
    if (n == 1) ways.push_back(chosen);
    return;
  }
  const auto least = std::max<int64_t>(2, std::llround(std::pow(n, 1.0 / count)));
  for (int64_t factor = least; factor <= std::min(n, limit) && ways.size() < enough; ++factor) {
    if (n % factor != 0) continue;
    chosen.push_back(factor);
    complete_factors(chosen, n / factor, factor, count - 1, enough, ways);
    chosen.pop_back();
  }
}

}  // namespace

int64_t smallest_factor(int64_t n) {
  for (int64_t factor = 2; factor * factor <= n; ++factor) {
    if (n % factor == 0) return factor;
  }
  return n;
}

bool is_smooth(int64_t n, int64_t largest_prime) {
  for (int64_t factor = 2; factor <= largest_prime; ++factor) {
    while (n > 1 && n % factor == 0) n /= factor;
  }
  return n == 1;
}

Factors factorised(int64_t n, int64_t limit, int64_t choice) {
  if (n == 1) return {1};
  Factors large;
  for (int64_t prime = kMaxRadix; prime > limit; --prime) {
    for (; smallest_factor(prime) == prime && n % prime == 0; n /= prime) large.push_back(prime);
  }
  std::vector<Factors> ways;
  for (int count = 0; ways.empty(); ++count)
    complete_factors(large, n, limit, count, static_cast<size_t>(choice) + 1, ways);
  return ways[static_cast<size_t>(choice) % ways.size()];
}

Factors reordered(Factors factors, int64_t order) {
  // After the falling order, which is the last, this starts again with the rising one.
  for (int64_t step = 0; step < order; ++step) std::ranges::next_permutation(factors);
  return factors;
}

int64_t bluestein_length(int64_t n, bool power_of_two) {
  int64_t best = INT64_MAX;
  for (int64_t length : {1, 3, 5, 7, 9, 15}) {
    while (length < 2 * n - 1) length *= 2;
    best = std::min(best, length);
    if (power_of_two) break;
  }
  return best;
}

}  // namespace hone::kernels::fft
