#include "core/footprint.hpp"

#include <set>

#include "tests/support/support.hpp"

namespace hone::test {
namespace {

int64_t draw(Random& random, int64_t least, int64_t most) {
  return least + static_cast<int64_t>(random() % static_cast<uint64_t>(most - least + 1));
}

Footprint random_footprint(Random& random) {
  const int64_t rows = draw(random, 1, 5);
  switch (random() % 4) {
    case 0: return Footprint::vector(draw(random, 1, 8), draw(random, 1, 6));
    case 1: return Footprint::triangle(rows, rows + draw(random, 0, 3), random() % 2 == 0, random() % 2 == 0);
    case 2: return {rows, draw(random, 1, 4), rows + draw(random, 0, 5)};
    default: return {rows, draw(random, 1, 3), rows + draw(random, 0, 6), draw(random, 2, 4), draw(random, 0, 24)};
  }
}

std::multiset<int64_t> bytes_of(const Region& region) {
  const Footprint& shape = region.footprint;
  std::multiset<int64_t> bytes;
  for (int64_t i = 0; i < shape.batch * shape.columns * shape.rows; ++i) {
    const int64_t row = i % shape.rows;
    const int64_t column = i / shape.rows % shape.columns;
    if (row - column > shape.below || column - row > shape.above) continue;
    const int64_t element = i / (shape.rows * shape.columns) * shape.stride + column * shape.ld + row;
    for (int64_t byte = 0; byte < region.element; ++byte) bytes.insert(region.start + element * region.element + byte);
  }
  return bytes;
}

}  // namespace

TEST_CASE("regions overlap exactly when they share a byte") {
  Random random(1);
  size_t overlapping = 0;
  const size_t samples = 5000 * test_rounds();
  for (size_t i = 0; i < samples; ++i) {
    const auto region = [&] {
      const int64_t element = 2 << draw(random, 0, 1);
      return Region{random_footprint(random), element * draw(random, 0, 20), element};
    };
    const Region one = region();
    const Region other = region();
    const std::multiset<int64_t> own = bytes_of(one);
    const bool shares = std::ranges::any_of(bytes_of(other), [&](int64_t byte) { return own.contains(byte); });
    REQUIRE_MESSAGE(overlap(one, other) == shares, "sample ", i);
    REQUIRE_MESSAGE(one.footprint.overlaps_itself() == (std::ranges::adjacent_find(own) != own.end()), "sample ", i);
    overlapping += shares ? 1 : 0;
  }
  CHECK(overlapping > samples / 10);
  CHECK(overlapping < samples * 9 / 10);
}

}  // namespace hone::test
