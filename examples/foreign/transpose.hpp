// Stands for your own library's kernel: a transpose with one parameter to tune.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

inline void transpose(const std::vector<float>& in, std::vector<float>& out, std::size_t n, std::size_t block) {
  for (std::size_t first = 0; first < n; first += block) {
    for (std::size_t column = 0; column < n; ++column) {
      for (std::size_t row = first; row < std::min(first + block, n); ++row)
        out[column * n + row] = in[row * n + column];
    }
  }
}
