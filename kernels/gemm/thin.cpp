// Describes thin.cl.
#include <bit>

#include "core/traits.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

struct Thin {
  int64_t group_size, lanes, lines, columns, fill;

  static constexpr bool kTakesViews = false, kUsesMatrixUnits = false;
  static constexpr std::array<Named<Thin>, 5> names() {
    return {{{"GROUP_SIZE", &Thin::group_size},
             {"LANES", &Thin::lanes},
             {"LINES", &Thin::lines},
             {"COLUMNS", &Thin::columns},
             {"FILL", &Thin::fill, Use::free}}};
  }

  static bool applies(const Device& device, const Product& p) {
    return !device.is_cpu() && short_side(p) <= kLongestShortSide;
  }

  static std::vector<Choices<Thin>> choices(const Device& device, const Product& p) {
    return {{&Thin::group_size, {64, 128, 256, 512}},
            {&Thin::lanes, {4, 8, 16, 32, 64, 128, 256}},
            {&Thin::lines, {1, 2, 4, 8}},
            {&Thin::columns, up_to(2 * short_side(p) - 1, {1, 2, 4, 8, 16})},
            {&Thin::fill, fill_values(device, p)}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Product& p) const {
    if (!valid() || short_side(p) > kLongestShortSide) return std::nullopt;
    const int64_t width = load_width(p);
    const int64_t group_k = p.large_factor().along_k ? lanes : group_size / lanes;
    const int64_t tile = group_size / group_k * item_rows(p);
    if (group_k * (columns * tile + 1) * p.sum_bytes() + 32 > device.local_bytes) return std::nullopt;
    return schedule_tiles(device, p,
                          {.name = "gemm_thin",
                           .sources = {sources::gemm_last_slice, sources::gemm_thin},
                           .macros = macros_of(*this, {{"VECTOR", width},
                                                       {"WIDE_VECTOR_BYTES", width * p.large_factor().bytes()},
                                                       {"SLIM_VECTOR_BYTES", width * slim(p).bytes()},
                                                       {"SWAPPED", is_swapped(p)}}),
                           .group_size = group_size,
                           .work = {.m = is_swapped(p) ? columns : tile,
                                    .n = is_swapped(p) ? tile : columns,
                                    .depth = group_k * (p.large_factor().along_k ? width : lines),
                                    .arithmetic = &Machine::fma_on_few_columns,
                                    .loads = width > 1 ? &Machine::thin_vectors : &Machine::thin_elements,
                                    .item_m = item_rows(p),
                                    .counters = 1},
                           .fill = fill});
  }

  [[nodiscard]] bool promising(const Device& /*device*/, const Product& p) const {
    return valid() && columns < 2 * short_side(p) && 2 * columns >= short_side(p) && columns * item_rows(p) <= 64 &&
           columns * lines <= 64;
  }

  static std::vector<Thin> guesses(const Device& device, const Product& p) {
    if (device.is_cpu() || short_side(p) > 4) return {};
    // The vectors in flight take four registers each.
    const int64_t in_flight = Traits(device).registers > 128 || p.stored_bytes() == 4 ? 4 : 2;
    return {{.group_size = 128,
             .lanes = 32,
             .lines = in_flight,
             .columns = short_side(p) == 3 ? 4 : short_side(p),
             .fill = 8}};
  }

  static std::vector<Thin> suggestions(const Device& device, const Product& p) {
    if (!applies(device, p)) return {};
    const auto side = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(short_side(p))));
    std::vector<Thin> all;
    for (const int64_t along : {8, 32, 128})
      all.push_back({.group_size = 256, .lanes = along, .lines = side > 4 ? 2 : 4, .columns = side, .fill = 4});
    return all;
  }

 private:
  // With a longer short side, reuse through local memory pays.
  static constexpr int64_t kLongestShortSide = 16;

  static int64_t short_side(const Product& p) { return std::min(p.m, p.n); }
  static bool is_swapped(const Product& p) { return p.n > p.m; }
  static const Factor& slim(const Product& p) { return is_swapped(p) ? p.a : p.b; }
  static int64_t load_width(const Product& p) {
    const int64_t widest = 16 / p.stored_bytes();
    const bool reads_slim_vectors = p.large_factor().along_k && slim(p).along_k;
    return p.large_factor().aligned(widest) && (!reads_slim_vectors || slim(p).aligned(widest)) ? widest : 1;
  }

  [[nodiscard]] int64_t item_rows(const Product& p) const { return p.large_factor().along_k ? lines : load_width(p); }
  [[nodiscard]] bool valid() const {
    return power_of_two_up_to(group_size, 1024) && power_of_two_up_to(lanes, group_size) &&
           power_of_two_up_to(lines, 16) && within(columns, 1, kLongestShortSide);
  }
};

}  // namespace

const Kernel& thin_kernel() {
  static const KernelOf<Thin> kernel("thin");
  return kernel;
}

}  // namespace hone::kernels::gemm
