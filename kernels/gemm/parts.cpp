// f32 products on Hopper's matrix units, for a caller who allows that: parts.cl, and then warpgroup.cl.
#include "kernels/common/divisor.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

// With a shorter k, ordinary sums have so little error that the matrix units would add to it.
constexpr int64_t kLeastSplitK = 256;

Launch parting_launch(const Device& device, const Product& p, std::array<int64_t, 2> targets) {
  using A = Argument;
  const int64_t padded_k = round_up(p.k, 64);
  using namespace sources;
  const int64_t group_size = helper_group_size(device);
  Launch launch{
      .program = {{common_types, common_divisor, gemm_parts}, build_options(p.precision, {{"TF32", p.math == kTf32}})},
      .kernel = "gemm_parts",
      .group_size = group_size};
  int64_t all_vectors = 0;
  for (const size_t i : {0, 1}) {
    const Factor& f = i == 0 ? p.a : p.b;
    const int64_t side = i == 0 ? p.m : p.n;
    const int64_t vectors = side * (f.stride == 0 ? 1 : p.batch) * padded_k / 8;
    launch.add_struct({A::buffer(f.operand), A::offset(f.operand), A::int32(f.ld), A::int64(f.stride),
                       A::int32(f.along_k), divisor_argument(side), A::int32(vectors), A::int64(targets[i] / 2)});
    all_vectors += vectors;
  }
  launch.add({A::int32(p.k), divisor_argument(padded_k / 32), A::scratch()});
  launch.groups = ceil_div(all_vectors, group_size);
  return launch;
}

// The same product, of 16-bit words that lie along k. It refers to `device` and `p`.
Product in_words(const Device& device, const Product& p) {
  const int64_t words_per_element = p.math == kSplit ? 3 : 2;
  Product words = p;
  words.precision = Precision::bf16;
  words.k = round_up(p.k, 64) * words_per_element;
  if (p.shortcut >= kLowerA) words.shortcut = kNoShortcut;
  Preparation preparation{.launch = [&](std::array<int64_t, 2> targets) { return parting_launch(device, p, targets); }};
  for (const size_t i : {0, 1}) {
    Factor& f = i == 0 ? words.a : words.b;
    const int64_t side = i == 0 ? p.m : p.n;
    const int64_t matrices = f.stride == 0 ? 1 : p.batch;
    f = {.operand = f.operand,
         .type = Precision::bf16,
         .along_k = true,
         .line_length = words.k,
         .lines = side,
         .ld = words.k,
         .stride = f.stride == 0 ? 0 : words.k * side,
         .offset = 0};
    const double elements = static_cast<double>(side * matrices) * static_cast<double>(round_up(p.k, 64));
    // Past this, no scratch memory is granted.
    preparation.factor_bytes[i] = static_cast<int64_t>(std::min(elements, 0x1p32)) * 2 * words_per_element;
    preparation.moved_bytes += elements * static_cast<double>(4 + 2 * words_per_element);
  }
  words.preparation = std::move(preparation);
  return words;
}

class Parts final : public Kernel {
 public:
  [[nodiscard]] std::string_view name() const override { return "parts"; }
  [[nodiscard]] bool takes_views() const override { return false; }
  // It rounds the factors in a way of its own.
  [[nodiscard]] bool uses_matrix_units() const override { return false; }

  [[nodiscard]] bool applies(const Device& device, const Product& p) const override {
    return p.math != kPlain && !p.c.nesting && device.has(warpgroup_feature(Precision::bf16)) &&
           (p.math != kSplit || p.k >= kLeastSplitK) && p.k <= Routine::kMaxSize / 4;
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Product& p,
                                                 const Config& config) const override {
    return applies(device, p) ? warpgroup_kernel().schedule(device, in_words(device, p), config) : std::nullopt;
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Product& p) const override {
    return warpgroup_kernel().parameters(device, in_words(device, p));
  }

  [[nodiscard]] bool promising(const Device& device, const Product& p, const Config& config) const override {
    return warpgroup_kernel().promising(device, in_words(device, p), config);
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Product& p) const override {
    if (!applies(device, p)) return {};
    std::vector<Config> configs = warpgroup_kernel().guesses(device, in_words(device, p));
    for (Config& config : configs) config.kernel = name();
    return configs;
  }
};

}  // namespace

const Kernel& parts_kernel() {
  static const Parts kernel;
  return kernel;
}

}  // namespace hone::kernels::gemm
