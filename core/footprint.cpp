#include "core/footprint.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace hone {
namespace {

int64_t floor_div(int64_t value, int64_t divisor) { return value / divisor - (value % divisor < 0 ? 1 : 0); }

// Copies of something that are evenly spaced.
struct Repeat {
  int64_t count, step;

  Repeat(int64_t times, int64_t distance)
      : count(distance == 0 ? 1 : times), step(count > 1 ? std::abs(distance) : 0) {}

  /// The first and the last copy that can meet the bytes from `begin` to `end`, if each spans `length`.
  [[nodiscard]] std::pair<int64_t, int64_t> meeting(int64_t begin, int64_t end, int64_t length) const {
    if (count == 1) return {0, begin < length && end > 0 ? 0 : -1};
    return {std::max<int64_t>(0, floor_div(begin - length, step) + 1), std::min(count - 1, floor_div(end - 1, step))};
  }
};

// A region as lines of bytes.
struct Lines {
  explicit Lines(const Region& region)
      : footprint(region.footprint),
        start(region.start),
        element(region.element),
        length(footprint.rows * element),
        inner(footprint.columns, footprint.ld * element),
        outer(footprint.batch, footprint.stride * element) {
    // A batch may lie between the columns, as attention's heads do.
    if (outer.count > 1 && outer.step < inner.step) std::swap(inner, outer);
    if (!is_band() && inner.count > 1 && inner.step == length) {
      length *= inner.count;
      inner = Repeat(1, 0);
    }
  }

  [[nodiscard]] bool is_band() const {
    return footprint.below < footprint.rows - 1 || footprint.above < footprint.columns - 1;
  }
  [[nodiscard]] int64_t inner_span() const { return (inner.count - 1) * inner.step + length; }
  [[nodiscard]] int64_t end() const { return start + (outer.count - 1) * outer.step + inner_span(); }

  /// It is empty where a band has nothing in that column.
  [[nodiscard]] std::pair<int64_t, int64_t> line(int64_t matrix, int64_t column) const {
    const int64_t first = start + matrix * outer.step + column * inner.step;
    if (!is_band()) return {first, first + length};
    return {first + element * std::max<int64_t>(0, column - footprint.above),
            first + element * std::min(footprint.rows, column + footprint.below + 1)};
  }

  [[nodiscard]] bool meets(int64_t begin, int64_t end) const {
    const auto [first_matrix, last_matrix] = outer.meeting(begin - start, end - start, inner_span());
    for (int64_t matrix = first_matrix; matrix <= last_matrix; ++matrix) {
      const int64_t origin = start + matrix * outer.step;
      const auto [first_column, last_column] = inner.meeting(begin - origin, end - origin, length);
      for (int64_t column = first_column; column <= last_column; ++column) {
        const auto [from, to] = line(matrix, column);
        if (std::max(from, begin) < std::min(to, end)) return true;
      }
    }
    return false;
  }

  Footprint footprint;
  int64_t start, element, length;
  Repeat inner, outer;
};

// Whether all lines of each fall into a range of their own, modulo what their steps have in common.
bool interleave(const Lines& one, const Lines& other) {
  const int64_t period =
      std::gcd(std::gcd(one.inner.step, one.outer.step), std::gcd(other.inner.step, other.outer.step));
  if (period == 0) return false;
  const int64_t distance = other.start - one.start;
  const int64_t shift = distance - period * floor_div(distance, period);
  return shift >= one.length && shift + other.length <= period;
}

}  // namespace

Footprint Footprint::triangle(int64_t order, int64_t ld, bool lower, bool without_diagonal) {
  const int64_t none = without_diagonal ? -1 : 0;
  return {order, order, ld, 1, 0, lower ? kAllDiagonals : none, lower ? none : kAllDiagonals};
}

int64_t Footprint::extent() const {
  return rows == 0 || columns == 0 || batch == 0 ? 0 : (batch - 1) * stride + (columns - 1) * std::abs(ld) + rows;
}

bool Footprint::overlaps_itself() const {
  if (batch < 2 || extent() == 0) return false;
  const Footprint first{rows, columns, ld};
  return stride == 0 || overlap({first, 0, 1}, {{rows, columns, ld, batch - 1, stride}, stride, 1});
}

bool overlap(const Region& one, const Region& other) {
  if (one.footprint.extent() == 0 || other.footprint.extent() == 0) return false;
  Lines few(one);
  Lines many(other);
  if (few.end() <= many.start || many.end() <= few.start || interleave(few, many)) return false;
  if (few.inner.count * few.outer.count > many.inner.count * many.outer.count) std::swap(few, many);
  for (int64_t matrix = 0; matrix < few.outer.count; ++matrix) {
    for (int64_t column = 0; column < few.inner.count; ++column) {
      const auto [begin, end] = few.line(matrix, column);
      if (begin < end && many.meets(begin, end)) return true;
    }
  }
  return false;
}

}  // namespace hone
