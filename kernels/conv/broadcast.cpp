// Describes broadcast.cl.
#include "core/traits.hpp"
#include "kernels/common/options.hpp"
#include "kernels/conv/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::conv {
namespace {

using gemm::Machine;
using gemm::Product;

struct Broadcast {
  int64_t windows, filters, group_size;

  static constexpr bool kTakesViews = true, kUsesMatrixUnits = false;
  static constexpr std::array<Named<Broadcast>, 3> names() {
    return {
        {{"WINDOWS", &Broadcast::windows}, {"FILTERS", &Broadcast::filters}, {"GROUP_SIZE", &Broadcast::group_size}}};
  }

  static bool applies(const Device& device, const Product& p) {
    return Traits(device).fast_local_memory && p.k <= kMostTaps;
  }

  static std::vector<Choices<Broadcast>> choices(const Device& device, const Product& /*p*/) {
    return {{&Broadcast::windows, {1, 2, 4}},
            {&Broadcast::filters, {8, 16, 24, 32}},
            {&Broadcast::group_size, up_to(device.max_group_size, {64, 128, 256})}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Product& p) const {
    if (!p.view || !is_valid(device, p)) return std::nullopt;
    const int64_t tile = windows * group_size;
    return schedule_tiles(device, p,
                          {.name = "conv_broadcast",
                           .sources = {sources::conv_broadcast},
                           .macros = macros_of(*this, {{"DEPTH", kDepth}}),
                           .group_size = group_size,
                           .work = {.m = p.a.viewed ? tile : filters,
                                    .n = p.a.viewed ? filters : tile,
                                    .depth = 4,
                                    .arithmetic = &Machine::fma_from_local,
                                    .loads = &Machine::from_global,
                                    .item_m = windows,
                                    .item_n = filters},
                           .fill = 2,
                           .view_bytes = p.stored_bytes()});
  }

  [[nodiscard]] bool promising(const Device& device, const Product& p) const {
    return is_valid(device, p) && sum_registers(p) <= (Traits(device).registers + 1) / 2 &&
           filters < (p.a.viewed ? p.n : p.m) + 16;
  }

  static std::vector<Broadcast> guesses(const Device& device, const Product& p) {
    if (!applies(device, p)) return {};
    std::vector<Broadcast> all =
        promising_among<Broadcast>({{2, 32, 128}, {2, 24, 128}, {2, 16, 128}, {2, 8, 128}}, device, p);
    // Half as many sums as a search would try leave every compiler room.
    std::erase_if(all,
                  [&](const Broadcast& guess) { return guess.sum_registers(p) > (Traits(device).registers + 1) / 4; });
    return all;
  }

 private:
  /// Those of all channels. With more, staging the windows in local memory pays.
  static constexpr int64_t kMostTaps = 100;
  /// The taps whose weights are in local memory at once.
  static constexpr int64_t kDepth = 80;

  [[nodiscard]] int64_t sum_registers(const Product& p) const { return windows * filters * p.sum_bytes() / 4; }
  [[nodiscard]] bool is_valid(const Device& device, const Product& p) const {
    // The weights and the offsets of a panel's taps, and a window's results for each work-item.
    const int64_t local_bytes = kDepth * (filters * p.sum_bytes() + 16) + group_size * (filters + 4) * p.sum_bytes();
    return within(windows, 1, 8) && within(filters, 4, 64) && filters % 4 == 0 && power_of_two_up_to(group_size, 256) &&
           local_bytes <= device.local_bytes;
  }
};

}  // namespace

const gemm::Kernel& broadcast_kernel() {
  static const gemm::KernelOf<Broadcast> kernel("broadcast");
  return kernel;
}

}  // namespace hone::kernels::conv
