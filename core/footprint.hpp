#pragma once

#include <cstdint>

namespace hone {

/// Which elements an operand occupies, from its first one on: a batch of column-major matrices, or a band of each.
/// A vector is a matrix with one row.
struct Footprint {
  static constexpr int64_t kAllDiagonals = INT32_MAX;

  int64_t rows = 0, columns = 1;
  /// Below 0 for a vector that runs backwards.
  int64_t ld = 0;
  int64_t batch = 1, stride = 0;
  /// The diagonals on each side of the main one, which -1 leaves out too.
  int64_t below = kAllDiagonals, above = kAllDiagonals;

  static Footprint vector(int64_t length, int64_t increment) { return {1, length, length > 1 ? increment : 1}; }
  static Footprint triangle(int64_t order, int64_t ld, bool lower, bool without_diagonal);

  /// The elements from the first to the last, as if there were no band.
  [[nodiscard]] int64_t extent() const;
  /// Whether two matrices of the batch share an element.
  [[nodiscard]] bool overlaps_itself() const;

  bool operator==(const Footprint&) const = default;
};

/// A footprint in memory.
struct Region {
  Footprint footprint;
  /// In bytes.
  int64_t start, element;

  bool operator==(const Region&) const = default;
};

/// Whether they share a byte. Takes constant time for blocks of one matrix and for interleaved vectors.
bool overlap(const Region& one, const Region& other);

}  // namespace hone
