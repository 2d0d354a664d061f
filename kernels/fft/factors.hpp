#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace hone::kernels::fft {

/// The longest butterfly. A length with a larger prime factor goes through Bluestein's method.
inline constexpr int64_t kMaxRadix = 32;

using Factors = std::vector<int64_t>;

int64_t smallest_factor(int64_t n);
/// Whether butterflies alone can transform this length.
bool is_smooth(int64_t n, int64_t largest_prime = kMaxRadix);

/// A smooth n as the fewest factors up to `limit`, largest first; a prime above the limit is a factor too.
/// `choice` 0 is the most even way, and the others follow round and round.
Factors factorised(int64_t n, int64_t limit, int64_t choice = 0);

/// `order` 0 leaves the factors falling, 1 makes them rise, and the other orders follow round and round.
Factors reordered(Factors factors, int64_t order);

/// A length of at least 2n - 1 that is quick to transform.
int64_t bluestein_length(int64_t n, bool power_of_two);

}  // namespace hone::kernels::fft
