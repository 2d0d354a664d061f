// Describes tiled.cl.
#include <numeric>

#include "core/traits.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/panel.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

constexpr int64_t kFewRegisters = 128;

struct Tiled {
  int64_t group_m, group_n, item_m, item_n, depth, stages, async, vector, lanes_m, registers, fill;

  static constexpr bool kTakesViews = true, kUsesMatrixUnits = false;
  static constexpr std::array<Named<Tiled>, 11> names() {
    return {{{"GROUP_M", &Tiled::group_m},
             {"GROUP_N", &Tiled::group_n},
             {"ITEM_M", &Tiled::item_m},
             {"ITEM_N", &Tiled::item_n},
             {"DEPTH", &Tiled::depth},
             {"STAGES", &Tiled::stages},
             {"ASYNC", &Tiled::async},
             {"VECTOR", &Tiled::vector},
             {"LANES_M", &Tiled::lanes_m},
             {"REGISTERS", &Tiled::registers, Use::compiler_option},
             {"FILL", &Tiled::fill, Use::free}}};
  }

  static std::vector<Choices<Tiled>> choices(const Device& device, const Product& p) {
    const bool can_async = can_copy_async(device, p);
    return {
        {&Tiled::group_m, up_to(std::max<int64_t>(2 * p.m - 1, 16), {1, 2, 4, 8, 16, 32, 64})},
        {&Tiled::group_n, up_to(std::max<int64_t>(2 * p.n - 1, 8), {1, 2, 4, 8, 16, 32})},
        {&Tiled::item_m, up_to(2 * p.m - 1, {1, 2, 4, 8, 12, 16})},
        {&Tiled::item_n, up_to(2 * p.n - 1, {1, 2, 4, 6, 8, 12, 16})},
        {&Tiled::depth, up_to(std::max<int64_t>(2 * p.k - 1, 8), {4, 8, 16, 32, 64})},
        {&Tiled::stages, up_to(can_async ? 4 : 2, {1, 2, 3, 4})},
        {&Tiled::async, up_to(!can_async               ? 0
                              : factors_along_k(p) > 0 ? 2
                                                       : 1,
                              {0, 1, 2})},
        {&Tiled::vector, device.has(kAsyncCopy) ? std::vector{widest_vector(p)} : up_to(widest_vector(p), {1, 2, 4})},
        {&Tiled::lanes_m, {1, 2, 4, 8, 16, 32}},
        {&Tiled::registers, up_to(device.has(kRegisterLimit) ? 255 : 0, {0, 128, 168, 255})},
        {&Tiled::fill, fill_values(device, p)}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Product& p) const {
    if (!valid(device, p)) return std::nullopt;
    const int64_t panel_bytes = (panel_size(p, p.a, tile_m()) + panel_size(p, p.b, tile_n())) * p.sum_bytes();
    if (stages * panel_bytes + 32 > usable_local_bytes(device)) return std::nullopt;
    // Both operands fall back to single elements together, so a configuration is at most two programs.
    if (p.a.aligned(load_width(p.a, tile_m())) && p.b.aligned(load_width(p.b, tile_n())))
      return scheduled(device, p, true);
    // Or they are first copied to aligned memory, if that pays.
    return quicker(p, scheduled(device, p, false), scheduled(device, p, true));
  }

  [[nodiscard]] bool promising(const Device& device, const Product& p) const {
    if (!valid(device, p)) return false;
    const int64_t sums = sum_registers(p);
    // A device that allows only tiny groups or tiles has to make do with them.
    if (device.max_group_size < 64 || device.local_bytes < 8192) return sums <= 64 && depth <= 16;
    const int64_t needed = value_registers(p);
    const bool limit_matters = registers == 0 || (needed + 16 <= registers && needed * 5 >= registers * 2);
    const Traits traits(device);
    const bool wavefront_is_compact =
        lanes_m >= std::min<int64_t>(4, group_m) && lanes_m * group_n >= std::min<int64_t>(traits.simd_width, 32);
    return within(group_size(), std::max<int64_t>(traits.simd_width, 32), 512) && sums <= (traits.registers + 1) / 2 &&
           needed <= traits.registers * 13 / 16 + 1 &&
           std::max(needed + 16, registers) * group_size() <= kRegistersOfUnit && limit_matters &&
           wavefront_is_compact && copied_elements() <= 64 && sums * depth <= 3072 &&
           tile_suits(device, p, tile_m(), tile_n());
  }

  static std::vector<Tiled> guesses(const Device& device, const Product& p) {
    constexpr std::array<Tiled, 13> kShapes = {{{16, 16, 8, 8, 16},
                                                {16, 8, 8, 8, 16},
                                                {8, 16, 8, 4, 16},
                                                {32, 4, 4, 8, 16},
                                                {4, 32, 8, 4, 16},
                                                {16, 16, 4, 4, 16},
                                                {8, 8, 4, 4, 16},
                                                {32, 4, 4, 4, 32},
                                                {4, 32, 4, 4, 32},
                                                {32, 4, 2, 4, 32},
                                                {4, 32, 4, 2, 32},
                                                {16, 16, 2, 2, 32},
                                                {8, 8, 2, 2, 16}}};
    std::vector<Tiled> all;
    const Traits traits(device);
    // Half as many sums as a search would try leave every compiler room.
    for (const Tiled& shape : kShapes) {
      const Tiled guess = shape.completed(device, p, prefers_async(device, p));
      // A view keeps an address for each element that a work-item fetches, which a small register file feels.
      const int64_t fetched = (p.a.viewed   ? guess.tile_m()
                               : p.b.viewed ? guess.tile_n()
                                            : 0) *
                              guess.depth / (guess.group_m * guess.group_n);
      const bool has_room = traits.registers > kFewRegisters || fetched == 0 ||
                            guess.sum_registers(p) + fetched < traits.registers / 4 + 8;
      if (!device.is_cpu() && guess.sum_registers(p) <= (traits.registers + 1) / 4 && has_room &&
          (traits.fast_local_memory || guess.tile_m() * guess.tile_n() <= 1024) &&
          (guess.promising(device, p) || &shape == &kShapes.back()))
        all.push_back(guess);
    }
    all.push_back(
        {.group_m = 1, .group_n = 1, .item_m = 2, .item_n = 2, .depth = 4, .stages = 1, .vector = 1, .lanes_m = 1});
    return all;
  }

  static std::vector<Tiled> suggestions(const Device& device, const Product& p) {
    constexpr std::array<Tiled, 16> kShapes = {{{16, 16, 16, 8, 8},
                                                {16, 16, 16, 8, 16},
                                                {16, 8, 8, 16, 16},
                                                {16, 16, 8, 8, 16},
                                                {16, 8, 8, 8, 16},
                                                {8, 16, 8, 8, 16},
                                                {32, 8, 8, 12, 16},
                                                {16, 8, 8, 12, 16},
                                                {16, 8, 8, 6, 16},
                                                {32, 4, 4, 8, 16},
                                                {8, 16, 12, 8, 16},
                                                {8, 8, 8, 8, 16},
                                                {32, 4, 4, 12, 16},
                                                {32, 4, 4, 6, 16},
                                                {4, 32, 12, 4, 16},
                                                {32, 2, 2, 4, 32}}};
    std::vector<Tiled> all;
    for (Tiled shape : kShapes) {
      if (shape.sum_registers(p) > 64 && device.has(kRegisterLimit)) shape.registers = 255;
      all.push_back(shape.completed(device, p, prefers_async(device, p)));
      // One deep stage is often quicker than two shallow ones.
      if (Tiled single = all.back(); single.async == 0) {
        single.depth *= 2;
        single.stages = 1;
        all.push_back(single);
      }
      if (!can_copy_async(device, p) || factors_along_k(p) == 0) continue;
      if (prefers_async(device, p)) all.push_back(shape.completed(device, p, false));
      all.push_back(shape.completed(device, p, true));
      all.back().async = 2;
    }
    return promising_among(all, device, p);
  }

 private:
  static int64_t factors_along_k(const Product& p) { return (p.a.along_k ? 1 : 0) + (p.b.along_k ? 1 : 0); }
  static int64_t widest_vector(const Product& p) { return 16 / p.sum_bytes(); }
  // An asynchronous copy cannot convert.
  static bool can_copy_async(const Device& device, const Product& p) {
    return device.has(kAsyncCopy) && p.stored_bytes() == p.sum_bytes();
  }
  // Nor can it transpose a vector, so it takes an operand along k an element at a time.
  static bool prefers_async(const Device& device, const Product& p) {
    return can_copy_async(device, p) && (factors_along_k(p) < 2 || widest_vector(p) == 1);
  }

  [[nodiscard]] bool valid(const Device& device, const Product& p) const {
    const bool staging =
        async == 0 ? within(stages, 1, 2)
                   : within(async, 1, depth >= 4 ? 2 : 1) && within(stages, 2, 8) && can_copy_async(device, p);
    return staging && power_of_two_up_to(group_m, 256) && power_of_two_up_to(group_n, 256) && within(item_m, 1, 16) &&
           within(item_n, 1, 16) && power_of_two_up_to(depth, 128) && power_of_two_up_to(vector, widest_vector(p)) &&
           power_of_two_up_to(lanes_m, group_m) &&
           (registers == 0 || (within(registers, 32, 255) && device.has(kRegisterLimit)));
  }

  [[nodiscard]] int64_t group_size() const { return group_m * group_n; }
  [[nodiscard]] int64_t tile_m() const { return group_m * item_m; }
  [[nodiscard]] int64_t tile_n() const { return group_n * item_n; }
  /// The 32-bit registers that a work-item's sums take.
  [[nodiscard]] int64_t sum_registers(const Product& p) const { return item_m * item_n * p.sum_bytes() / 4; }
  /// By each work-item, for one panel.
  [[nodiscard]] int64_t copied_elements() const { return (tile_m() + tile_n()) * depth / group_size(); }
  /// Those of the sums, of a step's operands, and of the next panel.
  [[nodiscard]] int64_t value_registers(const Product& p) const {
    return sum_registers(p) + (item_m + item_n + (async > 0 ? 0 : copied_elements())) * p.sum_bytes() / 4 +
           2 * ((keeps(p.a) ? item_m : 0) + (keeps(p.b) ? item_n : 0));
  }
  /// If the compiler takes so many registers besides those.
  [[nodiscard]] int64_t resident_groups(const Product& p, int64_t others) const {
    const int64_t taken = std::min(value_registers(p) + others, registers > 0 ? registers : 255);
    return std::max<int64_t>(kRegistersOfUnit / (taken * group_size()), 1);
  }

  [[nodiscard]] TileWork work(const Product& p, bool aligned) const {
    TileWork tile{tile_m(), tile_n(), depth, &Machine::fma_from_local, &Machine::async_transposing, item_m, item_n};
    tile.scalar_copies = !aligned ? 2 : async == 1 ? factors_along_k(p) : 0;
    tile.counters = 1;
    if (async > 0) return tile;
    tile.loads = &Machine::through_registers;
    // Putting a panel in place, and its barrier, take nearly two steps. The machine's pace is that at depth 16.
    tile.scale = 1.11 * static_cast<double>(depth) / (static_cast<double>(depth) + 1.8);
    tile.resident_groups = resident_groups(p, 56);
    tile.most_resident_groups = resident_groups(p, 32);
    return tile;
  }

  [[nodiscard]] bool keeps(const Factor& factor) const { return async == 2 && factor.along_k; }
  [[nodiscard]] int64_t panel_size(const Product& p, const Factor& factor, int64_t tile) const {
    return (keeps(factor) ? tile : depth) * pitch(p, factor, tile);
  }
  /// Padding keeps vectors aligned, and moves each row of a transposed panel to other banks.
  [[nodiscard]] int64_t pitch(const Product& p, const Factor& factor, int64_t tile) const {
    const int64_t unit = widest_vector(p);
    if (keeps(factor)) return depth > unit ? depth + unit : depth;
    return !factor.along_k || tile < unit ? tile : round_up(tile, 2 * unit) + unit;
  }

  /// The widest vector that the configuration can copy, if the operand is aligned.
  [[nodiscard]] int64_t load_width(const Factor& factor, int64_t tile) const {
    if (factor.along_k) return async == 1 ? 1 : std::min(vector, depth);
    return factor.viewed ? 1 : std::gcd(vector, tile);
  }

  [[nodiscard]] PanelShare share(const Product& p, const Factor& factor, int64_t tile, int64_t width) const {
    const int64_t taken_along_k = async == 2 ? 32 : width > 1 ? 16 : 8;
    // Few lanes along a viewed tile give each work-item more lines for each step that it works out.
    const int64_t lanes = factor.along_k  ? std::min(depth, taken_along_k) / width
                          : factor.viewed ? std::gcd(tile, 32)
                                          : tile / width;
    return {tile, width, std::gcd(lanes, group_size()), pitch(p, factor, tile)};
  }

  [[nodiscard]] std::optional<Schedule> scheduled(const Device& device, const Product& p, bool aligned) const {
    const int64_t a_width = aligned ? load_width(p.a, tile_m()) : 1;
    const int64_t b_width = aligned ? load_width(p.b, tile_n()) : 1;
    const Copies copies = copies_for_vectors(p, a_width, b_width, async == 0);
    const int64_t vector_m = keeps(p.a) ? 1 : std::gcd(vector, item_m);
    const int64_t vector_n = keeps(p.b) ? 1 : std::gcd(vector, item_n);
    Settings macros = macros_of(*this, {{"C_STORE_BYTES", vector_m * static_cast<int64_t>(element_bytes(p.c.type))},
                                        {"VECTOR_M", vector_m},
                                        {"VECTOR_N", vector_n},
                                        {"VECTOR_M_BYTES", vector_m * p.sum_bytes()},
                                        {"VECTOR_N_BYTES", vector_n * p.sum_bytes()}});
    // Values that come to the same widths share a program.
    macros.erase("VECTOR");
    using namespace sources;
    return schedule_tiles(device, p,
                          {.name = "gemm_tiled",
                           .support = async > 0 ? std::vector{common_async_copy} : std::vector<Source>(),
                           .sources = {gemm_last_slice, gemm_loader, gemm_panel, gemm_tiled_panel, gemm_tiled},
                           .macros = with_panels(std::move(macros), p, group_size(), depth,
                                                 {share(p, p.a, tile_m(), a_width), share(p, p.b, tile_n(), b_width)}),
                           .group_size = group_size(),
                           .work = work(p, aligned),
                           .fill = fill,
                           .copies = copies,
                           .view_bytes = p.a.viewed ? a_width * p.a.bytes() : b_width * p.b.bytes(),
                           .registers = registers});
  }

  /// A narrow tile is bound by memory, which is quickest in whole cache lines. Those of 16-bit elements would take too
  /// many registers.
  [[nodiscard]] bool streams_lines(const Device& device, const Product& p) const {
    const Factor& large = p.large_factor();
    return std::min(tile_m(), tile_n()) <= 32 && group_size() >= 128 && large.along_k && !large.viewed &&
           p.stored_bytes() > 2 && Traits(device).registers > kFewRegisters;
  }

  /// From a shape that has only the sizes of its group and its items, and a depth.
  [[nodiscard]] Tiled completed(const Device& device, const Product& p, bool is_async) const {
    Tiled guess = *this;
    // Wider elements take more registers on their way into local memory.
    guess.depth = is_async ? std::max<int64_t>(depth, 16) : std::max<int64_t>(8, depth * widest_vector(p) / 4);
    if (!is_async && streams_lines(device, p)) guess.depth = std::max(guess.depth, kCacheLineBytes / p.stored_bytes());
    // Two padded stages have to fit.
    const bool is_cramped = guess.depth * 2 * (tile_m() + tile_n() + 8) * p.sum_bytes() >= usable_local_bytes(device);
    // AMD's compiler keeps an address for each unaligned load, and would spill those of a deeper panel.
    const bool spills_on_amd = device.identity.vendor == "AMD" && item_m * item_n >= 64 && guess.depth > 8;
    // A narrow tile has few work-items to hold its next panels, and Intel's have few registers.
    const bool spills_on_intel = device.identity.vendor == "Intel" && group_m != group_n && depth > 16;
    if (is_cramped || spills_on_amd || spills_on_intel) guess.depth /= 2;
    if (spills_on_intel && sum_registers(p) >= 32) guess.depth /= 2;
    // A view's lines take registers too.
    if (device.identity.vendor == "Intel" && p.view) guess.depth = std::min(guess.depth, 2 * widest_vector(p));
    guess.stages = is_async ? 3 : 2;
    guess.async = is_async ? 1 : 0;
    guess.vector = widest_vector(p);
    guess.lanes_m = std::min(group_m, std::max<int64_t>(8, 32 / group_n));
    guess.fill = item_m * item_n >= 64 ? 2 : 4;
    return guess;
  }
};

}  // namespace

const Kernel& tiled_kernel() {
  static const KernelOf<Tiled> kernel("tiled");
  return kernel;
}

}  // namespace hone::kernels::gemm
