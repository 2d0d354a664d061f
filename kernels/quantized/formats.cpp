#include "kernels/quantized/formats.hpp"

#include "kernels/sources.hpp"

namespace hone::kernels::quantized {
namespace {

using Block = std::span<const uint8_t>;

int bits_at(Block block, int64_t byte, int64_t first, int count) { return block[byte] >> first & ((1 << count) - 1); }
int signed_at(Block block, int64_t byte) { return block[byte] - (block[byte] > 127 ? 256 : 0); }
double scale_at(Block block, int64_t byte) { return decode(Precision::f16, &std::as_bytes(block)[byte]).real(); }

Weight q4_0(Block block, int64_t i) { return {scale_at(block, 0) * (bits_at(block, 2 + i % 16, i / 16 * 4, 4) - 8)}; }

Weight q5_0(Block block, int64_t i) {
  const int code = bits_at(block, 6 + i % 16, i / 16 * 4, 4) + 16 * bits_at(block, 2 + i / 8, i % 8, 1);
  return {scale_at(block, 0) * (code - 16)};
}

Weight q8_0(Block block, int64_t i) { return {scale_at(block, 0) * signed_at(block, 2 + i)}; }

Weight in_group(Block block, int64_t group, int code) {
  const auto factor = [&](int64_t which) {
    const int64_t byte = 4 + 4 * which + group % 4;
    return group < 4 ? bits_at(block, byte, 0, 6)
                     : bits_at(block, 8 + group, 4 * which, 4) + 16 * bits_at(block, byte, 6, 2);
  };
  return {scale_at(block, 0) * factor(0) * code, scale_at(block, 2) * factor(1)};
}

Weight q4_k(Block block, int64_t i) {
  return in_group(block, i / 32, bits_at(block, 16 + i / 64 * 32 + i % 32, i / 32 % 2 * 4, 4));
}

Weight q5_k(Block block, int64_t i) {
  const int low = bits_at(block, 48 + i / 64 * 32 + i % 32, i / 32 % 2 * 4, 4);
  return in_group(block, i / 32, low + 16 * bits_at(block, 16 + i % 32, i / 32, 1));
}

Weight q6_k(Block block, int64_t i) {
  const int low = bits_at(block, i / 128 * 64 + i % 64, i / 64 % 2 * 4, 4);
  const int top = bits_at(block, 128 + i / 128 * 32 + i % 32, i % 128 / 32 * 2, 2);
  return {scale_at(block, 208) * signed_at(block, 192 + i / 16) * (low + 16 * top - 32)};
}

}  // namespace

std::span<const Format> formats() {
  using namespace sources;
  static constexpr std::array<Format, 6> kAll = {{
      {"Q4_0", 32, 18, 2, quantized_q4_0, q4_0, 0},
      {"Q5_0", 32, 22, 2, quantized_q5_0, q5_0, 0},
      {"Q8_0", 32, 34, 2, quantized_q8_0, q8_0, 0},
      {"Q4_K", 256, 144, 16, quantized_q4_k, q4_k, 0, 2},
      {"Q5_K", 256, 176, 16, quantized_q5_k, q5_k, 0, 2},
      {"Q6_K", 256, 210, 2, quantized_q6_k, q6_k, 104},
  }};
  return kAll;
}

const Format* format_of(int64_t label) { return label > 0 ? &formats()[label - 1] : nullptr; }

// To the checks, the words are f16 numbers: those are exact, and any of their test data is a usable scale.
void Format::decode(const InputReader& input, size_t operand, int64_t first, std::vector<Weight>& decoded) const {
  std::vector<uint8_t> block(bytes);
  for (int64_t word = 0; word < bytes / 2; ++word)
    encode(Precision::f16, input(operand, first + word), &std::as_writable_bytes(std::span(block))[2 * word]);
  for (int64_t i = 0; i < weights; ++i) decoded.push_back(weight(block, i));
}

Number Format::test_word(int64_t index, Number random) const {
  const int64_t word = index % (bytes / 2) - first_scale;
  if (word >= 0 && word < scales) return random / (weights > 32 ? 4096.0 : 128.0);
  auto bits = static_cast<uint16_t>(stable_hash(std::to_string(index)) >> 16U);
  // A NaN would not keep its bits.
  if ((bits & 0x7c00U) == 0x7c00U) bits ^= 0x0400U;
  return hone::decode(Precision::f16, std::as_bytes(std::span(&bits, 1)).data());
}

}  // namespace hone::kernels::quantized
