// Describes decoding.cl.
#include <bit>

#include "core/traits.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

struct Decoding {
  int64_t group_size, lanes, lines, rounds, stages, columns, integers, fill;

  static constexpr bool kTakesViews = true, kUsesMatrixUnits = false, kNormalizes = true;
  static constexpr std::array<Named<Decoding>, 8> names() {
    return {{{"GROUP_SIZE", &Decoding::group_size},
             {"LANES", &Decoding::lanes},
             {"LINES", &Decoding::lines},
             {"ROUNDS", &Decoding::rounds},
             {"STAGES", &Decoding::stages},
             {"COLUMNS", &Decoding::columns},
             {"INTEGERS", &Decoding::integers},
             {"FILL", &Decoding::fill, Use::free}}};
  }

  static bool applies(const Device& /*device*/, const Product& p) {
    return p.format() != nullptr && tokens(p) <= 2 * kMostColumns;
  }

  static std::vector<Choices<Decoding>> choices(const Device& device, const Product& p) {
    using Values = std::vector<int64_t>;
    const bool is_single = usual_group_size(device) < 4;
    const int64_t most_stages = device.has(kAsyncCopy) ? 4 : Traits(device).fast_local_memory ? 2 : 0;
    return {{&Decoding::group_size, usual_group_size(device) < 64 ? Values{usual_group_size(device)}
                                                                  : up_to(device.max_group_size, {64, 128, 256})},
            {&Decoding::lanes, is_single ? Values{1} : Values{8, 16, 32, 64, 128, 256}},
            {&Decoding::lines, {1, 2, 4, 8}},
            {&Decoding::rounds, is_single ? Values{1} : Values{1, 4, 8, 12, 16}},
            {&Decoding::stages, up_to(most_stages, {0, 2, 3, 4})},
            {&Decoding::columns, up_to(2 * tokens(p) - 1, {1, 2, 4, 8})},
            {&Decoding::integers, up_to(device.has(kIntegerDot) ? 1 : 0, {0, 1})},
            {&Decoding::fill, fill_values(device, p)}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Product& p) const {
    if (!applies(device, p) || !valid(device, p)) return std::nullopt;
    const Factor& slim = p.a.viewed ? p.b : p.a;
    const int64_t used_rounds = rounds_for(device, p);
    TileKernel kernel = {
        .name = "gemm_decoding",
        .sources = {sources::quantized_dot, sources::gemm_last_slice, sources::gemm_decoding},
        .macros = macros_of(*this, {{"VECTOR_CODES", kVectorCodes},
                                    {"LIMBS", limbs(p)},
                                    {"NORMED", p.norm_epsilon.has_value()},
                                    {"SLIM_VECTORS", slim.along_k && slim.starts_aligned(16 / p.stored_bytes())}}),
        .group_size = group_size,
        .work = work(device, p, used_rounds),
        .fill = splitting_fill(p),
        // Left to itself, the compiler takes the registers that the local memory would leave on a smaller GPU.
        .registers = stages > 0 && columns == 1 && device.has(kRegisterLimit) ? 128 : 0,
        .arguments = {Argument::int32(used_rounds)}};
    if (p.norm_epsilon) {
      kernel.arguments.insert(kernel.arguments.end(), {Argument::buffer(4), Argument::offset(4),
                                                       Argument::scalar(ElementType::f32, *p.norm_epsilon)});
    }
    if (integers != 0) kernel.support.push_back(sources::common_integer_dot);
    if (stages > 2) kernel.support.push_back(sources::common_async_copy);
    if (stages > 0) {
      kernel.sources.insert(kernel.sources.begin(), sources::quantized_spans);
      kernel.macros.set("SPAN", span());
      kernel.macros.set("SPAN_SHARERS", lanes / lines);
      kernel.macros.set("SPAN_PITCH", p.format()->span_pitch(span()));
    }
    return schedule_tiles(device, p, std::move(kernel));
  }

  [[nodiscard]] bool promising(const Device& device, const Product& p) const {
    if (!valid(device, p) || columns >= 2 * tokens(p) || 2 * columns < tokens(p) || columns * lines > 16) return false;
    if (device.is_cpu()) return true;
    const int64_t kept_registers = rounds > 1 ? columns * kVectorCodes * (limbs(p) == 1 ? 1 : 2) : 0;
    return kVectorCodes * lanes < p.k && 8 * span() >= std::min<int64_t>(p.k, 4096) && lines * rounds <= 64 &&
           kept_registers <= Traits(device).registers / 3 && (rounds > 1 || (stages == 0 && integers == 0));
  }

  static std::vector<Decoding> guesses(const Device& device, const Product& p) {
    const bool has_quicker_rival = device.has(warpgroup_feature(Precision::f16)) && p.a.viewed && !p.norm_epsilon &&
                                   (p.may_round || p.stored_bytes() == 2);
    if (!applies(device, p) || tokens(p) > kMostColumns / (has_quicker_rival ? 2 : 1)) return {};
    const int64_t side = columns_for(p);
    const bool has_registers = !device.is_cpu() && Traits(device).registers > 128;
    // With several columns, each line keeps a code vector as floats.
    const Decoding plain = {.group_size = std::min<int64_t>(usual_group_size(device), 128),
                            .lanes = std::min<int64_t>(usual_group_size(device), 16),
                            .lines = (side == 1 ? 4 : 2) / (has_registers ? 1 : 2),
                            .rounds = 1,
                            .stages = 0,
                            .columns = side,
                            .integers = 0,
                            .fill = 4};
    std::vector<Decoding> all = has_registers ? keeping(device, p) : std::vector<Decoding>();
    // With a norm, no other kernel is left to fall back on.
    if (all.empty() || p.norm_epsilon) all.push_back(plain);
    return all;
  }

  static std::vector<Decoding> suggestions(const Device& device, const Product& p) {
    if (!applies(device, p) || device.is_cpu()) return {};
    std::vector<Decoding> all = keeping(device, p);
    for (Decoding other : keeping(device, p)) {
      if (other.integers == 0) {
        other.stages = other.stages == 0 ? 2 : 0;
      } else {
        other.lines *= 2;
        other.rounds /= 2;
      }
      all.push_back(other);
      other.lines = 4;
      other.rounds = 16;
      all.push_back(other);
    }
    return promising_among(all, device, p);
  }

 private:
  static constexpr int64_t kMostColumns = 8, kVectorCodes = 16, kMostRounds = 32, kItemsToFill = 256;
  // With so many lines, smaller groups fill a device, and wait less at their barriers.
  static constexpr int64_t kLinesForSmallGroups = 3072;

  static int64_t tokens(const Product& p) { return p.a.viewed ? p.n : p.m; }

  static int64_t columns_for(const Product& p) {
    return static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::min<int64_t>(tokens(p), 4))));
  }

  /// Those that keep the columns in registers. Few lines need many lanes, and few lanes waste less at the end of k.
  static std::vector<Decoding> keeping(const Device& device, const Product& p) {
    const int64_t side = columns_for(p);
    const int64_t copies = Traits(device).ample_local_memory ? 2 : 0;
    std::vector<Decoding> all;
    for (const int64_t along : {32, 64, 128, 256}) {
      if (along == 256 && (p.a.viewed ? p.m : p.n) >= kLinesForSmallGroups) break;
      all.push_back({.group_size = std::max<int64_t>(along, 64),
                     .lanes = along,
                     .lines = 4,
                     .rounds = side > 2 ? 4 : 8,
                     .stages = device.has(kAsyncCopy) ? 3 : copies,
                     .columns = side,
                     .integers = device.has(kIntegerDot) ? 1 : 0,
                     .fill = 1});
    }
    return promising_among(all, device, p);
  }

  /// Two limbs hold more than a float does.
  [[nodiscard]] int64_t limbs(const Product& p) const { return integers * (p.may_round ? 1 : 2); }
  /// What the lanes take of a line at a time.
  [[nodiscard]] int64_t span() const { return 2 * kVectorCodes * lanes; }
  [[nodiscard]] int64_t round_lines() const { return group_size / lanes * lines; }

  /// A norm needs all of k.
  [[nodiscard]] int64_t splitting_fill(const Product& p) const { return p.norm_epsilon ? 0 : fill; }

  [[nodiscard]] TileWork work(const Device& device, const Product& p, int64_t used_rounds) const {
    const double share = p.view->bytes_per_line / static_cast<double>(std::max<int64_t>(p.k, 1) * p.stored_bytes());
    const int64_t tile = used_rounds * round_lines();
    return {.m = p.a.viewed ? tile : columns,
            .n = p.a.viewed ? columns : tile,
            .depth = span(),
            .arithmetic = device.is_cpu() ? &Machine::decoded_vectors : &Machine::decoding,
            .loads = device.is_cpu() ? &Machine::streaming : &Machine::thin_vectors,
            .item_m = lines * used_rounds,
            .item_n = columns,
            .scale = device.is_cpu() ? static_cast<double>(vector_width(device, p.precision)) : 1,
            .overfetch = {p.a.viewed ? share : 1, p.a.viewed ? 1 : share},
            .least_fill = device.is_cpu() ? 0 : ceil_div(kItemsToFill, group_size),
            .counters = 1};
  }

  /// The number with the lowest estimate. More rounds load the columns less often, and fewer spread the lines better.
  [[nodiscard]] int64_t rounds_for(const Device& device, const Product& p) const {
    int64_t best = 1;
    double least_cycles = HUGE_VAL;
    for (int64_t count = 1; count <= rounds && rounds > 1 && p.outputs() > 0; ++count) {
      const double cycles = divide(device, p, work(device, p, count), 0).cycles;
      if (cycles >= least_cycles) continue;
      best = count;
      least_cycles = cycles;
    }
    return best;
  }

  [[nodiscard]] int64_t local_bytes(const Product& p) const {
    const int64_t shares = (group_size == 1 ? 64 : 4) * (lanes + 1) * columns;
    return round_lines() * (rounds * shares + stages * p.format()->span_pitch(span())) + shares + 128;
  }

  [[nodiscard]] bool valid(const Device& device, const Product& p) const {
    return group_size_suits(device, group_size) && power_of_two_up_to(lanes, group_size) &&
           power_of_two_up_to(lines, 8) && within(columns, 1, kMostColumns) && within(rounds, 1, kMostRounds) &&
           within(integers, 0, device.has(kIntegerDot) ? 1 : 0) && within(stages, 0, device.has(kAsyncCopy) ? 8 : 2) &&
           (stages == 0 || (stages >= 2 && lanes >= lines && span() % p.format()->weights == 0)) &&
           local_bytes(p) <= usable_local_bytes(device);
  }
};

}  // namespace

const Kernel& decoding_kernel() {
  static const KernelOf<Decoding> kernel("decoding");
  return kernel;
}

}  // namespace hone::kernels::gemm
