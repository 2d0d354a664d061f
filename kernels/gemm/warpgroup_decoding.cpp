// Describes warpgroup_decoding.cl.
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

struct WarpgroupDecoding {
  int64_t tile_n, consumers, stages, spans, fill;

  static constexpr bool kTakesViews = true, kUsesMatrixUnits = true;
  static constexpr std::array<Named<WarpgroupDecoding>, 5> names() {
    return {{{"TILE_N", &WarpgroupDecoding::tile_n},
             {"CONSUMERS", &WarpgroupDecoding::consumers},
             {"STAGES", &WarpgroupDecoding::stages},
             {"SPANS", &WarpgroupDecoding::spans},
             {"FILL", &WarpgroupDecoding::fill, Use::free}}};
  }

  static bool applies(const Device& device, const Product& p) {
    return device.has(warpgroup_feature(p.precision)) && p.a.format != nullptr && p.b.along_k;
  }

  static std::vector<Choices<WarpgroupDecoding>> choices(const Device& /*device*/, const Product& /*p*/) {
    return {{&WarpgroupDecoding::tile_n, {16, 32, 64, 96, 128, 176, 192, 256}},
            {&WarpgroupDecoding::consumers, {1, 2, 3, 4}},
            {&WarpgroupDecoding::stages, {4, 8}},
            {&WarpgroupDecoding::spans, {2, 3, 4}},
            {&WarpgroupDecoding::fill, {1, 2, 4}}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Product& p) const {
    if (!applies(device, p) || !valid(p) || p.k == 0) return std::nullopt;
    using namespace sources;
    const double share = p.view->bytes_per_line / static_cast<double>(p.k * p.stored_bytes());
    return schedule_tiles(
        device, p,
        {.name = "gemm_warpgroup_decoding",
         .support = {common_async_copy, common_matrix, common_hopper},
         .sources = {gemm_last_slice, quantized_spans, gemm_warpgroup_decoding},
         .macros = macros_of(*this, {{"IN_FRAGMENTS", 1},
                                     {"VECTOR_CODES", 4},
                                     {"SPAN", kSpan},
                                     {"SPAN_SHARERS", 4},
                                     {"SPAN_PITCH", p.a.format->span_pitch(kSpan)},
                                     {"LOCAL_BYTES", local_bytes(p)},
                                     {"C_QUAD_BYTES", 4 * static_cast<int64_t>(element_bytes(p.c.type))},
                                     {"QUADS_AT_ONCE", 4},
                                     {"SLICES_AT_ONCE", 4},
                                     {"HAS_TANH", 1}}),
         .group_size = 128 * consumers,
         .work = {.m = 64 * consumers,
                  .n = tile_n,
                  .depth = kSpan,
                  .arithmetic = &Machine::wgmma_decoding,
                  .loads = &Machine::tma_for_each_tile,
                  .item_m = 1,
                  .item_n = tile_n,
                  .overfetch = {share, 1},
                  .least_fill = 0,
                  .counters = 1},
         .fill = fill,
         .copies = {false, !p.b.starts_aligned(8)},
         .registers = warpgroup_registers(resident(p) * 128 * consumers),
         .persistence = {{INT32_MAX, kMapBytes}}});
  }

  [[nodiscard]] bool promising(const Device& /*device*/, const Product& p) const {
    return valid(p) && (tile_n == 16 || tile_n < 4 * p.n) && 8 * tile_n >= std::min<int64_t>(p.n, 512) &&
           64 * (consumers - 1) < p.m;
  }

  static std::vector<WarpgroupDecoding> guesses(const Device& device, const Product& p) {
    if (!applies(device, p)) return {};
    return promising_among<WarpgroupDecoding>({{256, 2, 4, 2, 1},
                                               {176, 2, 4, 2, 1},
                                               {256, 1, 4, 2, 1},
                                               {176, 1, 4, 2, 1},
                                               {128, 2, 4, 2, 1},
                                               {64, 1, 4, 2, 2},
                                               {16, 1, 4, 2, 2}},
                                              device, p);
  }

  static std::vector<WarpgroupDecoding> suggestions(const Device& device, const Product& p) {
    if (!applies(device, p)) return {};
    return promising_among<WarpgroupDecoding>(
        {{128, 3, 4, 2, 1}, {128, 1, 4, 2, 2}, {64, 2, 4, 2, 1}, {32, 1, 4, 2, 2}}, device, p);
  }

 private:
  static constexpr int64_t kSpan = 256, kLineBytes = 128, kMapBytes = 128;

  /// At the end it holds the sums.
  [[nodiscard]] int64_t local_bytes(const Product& p) const {
    const int64_t lines = 64 * consumers;
    return std::max(stages * tile_n * kLineBytes + spans * lines * p.a.format->span_pitch(kSpan),
                    4 * tile_n * (lines + 4)) +
           kWarpgroupOtherBytes;
  }
  /// The sums, two sets of decoded weights, and addresses.
  [[nodiscard]] int64_t least_registers() const { return tile_n / 2 + 64; }
  /// The groups that a compute unit holds at once.
  [[nodiscard]] int64_t resident(const Product& p) const {
    return std::min(warpgroups_resident(local_bytes(p)), 512 / least_registers() / consumers);
  }
  [[nodiscard]] bool valid(const Product& p) const {
    return within(tile_n, 16, 256) && tile_n % 16 == 0 && within(consumers, 1, 4) && (stages == 4 || stages == 8) &&
           within(spans, 2, 8) && local_bytes(p) + kWarpgroupOtherBytes <= kWarpgroupLocalBytes && resident(p) > 0;
  }
};

}  // namespace

const Kernel& warpgroup_decoding_kernel() {
  static const KernelOf<WarpgroupDecoding> kernel("warpgroup_decoding");
  return kernel;
}

}  // namespace hone::kernels::gemm
