#include "kernels/common/tensor_map.hpp"

namespace hone::kernels {

// The layout is the one that ptxas compiles tensormap.replace to for sm_90a, and the probe checks it. Sizes are stored
// less one, and strides count 16 bytes.
std::vector<Argument> tensor_map(const BoxedMatrix& matrix) {
  constexpr int64_t kFourDimensions = 3 << 4, kShorts = 1 << 7, kSwizzleOf128Bytes = 3 << 13;
  // The cache fetches whole lines. Fetching pairs of them gains nothing, and slows boxes that straddle lines by a
  // tenth.
  constexpr int64_t kPromotionTo128Bytes = 2 << 17;
  constexpr int64_t kVectorsIn4Gib = int64_t{1} << 28, kUpperWords = int64_t{1} << 25;
  std::vector<Argument> words(8, Argument::int32x4({}));
  words[0] =
      Argument::int32x4({0, 0, kFourDimensions | kShorts | kSwizzleOf128Bytes | kPromotionTo128Bytes, matrix.ld / 8});
  words[1] = Argument::int32x4({1, kVectorsIn4Gib, 0, 0});
  words[2] = Argument::int32x4({matrix.line_length - 1, matrix.lines - 1, kVectorsIn4Gib - 1, kUpperWords - 1});
  words[3] = Argument::int32x4({0, (64 - 1) << 24, matrix.box_lines - 1, 0});
  return words;
}

}  // namespace hone::kernels
