// Describes direct.cl.
#include "core/traits.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/gemm/family.hpp"
#include "kernels/gemm/tiling.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

// A texel has four floats or halves.
bool can_read_images(const Device& device, Precision precision) {
  return device.max_image_texels > 0 && (precision == Precision::f16 || precision == Precision::f32);
}

struct Direct {
  int64_t group_m, group_n, item_m, item_n, images, fill;

  static constexpr bool kTakesViews = true, kUsesMatrixUnits = false;
  static constexpr std::array<Named<Direct>, 6> names() {
    return {{{"GROUP_M", &Direct::group_m},
             {"GROUP_N", &Direct::group_n},
             {"ITEM_M", &Direct::item_m},
             {"ITEM_N", &Direct::item_n},
             {"IMAGES", &Direct::images},
             {"FILL", &Direct::fill, Use::free}}};
  }

  // Intel's local memory is real, but no nearer than its cache.
  static bool applies(const Device& device, const Product& /*p*/) {
    return !device.is_cpu() && (!Traits(device).fast_local_memory || device.identity.vendor == "Intel");
  }

  static std::vector<Choices<Direct>> choices(const Device& device, const Product& p) {
    const std::vector items = {width(p), 2 * width(p), 3 * width(p)};
    return {{&Direct::group_m, {1, 2, 4, 8, 16, 32, 64}},
            {&Direct::group_n, {1, 2, 4, 8, 16, 32}},
            {&Direct::item_m, items},
            {&Direct::item_n, items},
            {&Direct::images, up_to(can_read_images(device, p.precision) ? 1 : 0, {0, 1})},
            {&Direct::fill, fill_values(device, p)}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Product& p) const {
    if (!valid(p) || p.k == 0 || (images == 1 && !can_read_images(device, p.precision))) return std::nullopt;
    const int64_t load_bytes = width(p) * p.stored_bytes();
    auto schedule =
        schedule_tiles(device, p,
                       {.name = "gemm_direct",
                        .sources = {sources::gemm_direct},
                        .macros = macros_of(*this, {{"VECTOR", width(p)}, {"VECTOR_BYTES", load_bytes}}),
                        .group_size = group_m * group_n,
                        // A slice of k has to end where a vector does.
                        .work = {.m = group_m * item_m,
                                 .n = group_n * item_n,
                                 .depth = 8,
                                 .arithmetic = &Machine::fma_from_global,
                                 .loads = &Machine::from_global,
                                 .item_m = item_m,
                                 .item_n = item_n},
                        .fill = images == 1 ? 0 : fill,
                        .copies = images == 1 ? Copies{true, true} : copies_for_vectors(p, width(p), width(p)),
                        .view_bytes = load_bytes,
                        .arguments = std::vector(images, Argument::scratch_image())});
    const bool is_too_large =
        schedule && images == 1 && schedule->scratch_bytes / (4 * p.stored_bytes()) > device.max_image_texels;
    return is_too_large ? std::nullopt : schedule;
  }

  [[nodiscard]] bool promising(const Device& device, const Product& p) const {
    const Traits traits(device);
    return valid(p) && within(group_m * group_n, traits.simd_width, 256) && registers(p) <= traits.registers + 16 &&
           tile_suits(device, p, group_m * item_m, group_n * item_n);
  }

  static std::vector<Direct> guesses(const Device& device, const Product& p) {
    return Traits(device).fast_local_memory || p.k == 0 ? std::vector<Direct>() : fitting(device, p, 0);
  }

  static std::vector<Direct> suggestions(const Device& device, const Product& p) {
    return fitting(device, p, can_read_images(device, p.precision) ? 1 : 0);
  }

 private:
  /// The elements of one load.
  static int64_t width(const Product& p) { return std::min<int64_t>(4, 16 / p.stored_bytes()); }

  [[nodiscard]] bool valid(const Product& p) const {
    const auto whole_vectors = [&](int64_t items) { return within(items, 1, 16) && items % width(p) == 0; };
    return power_of_two_up_to(group_m, 256) && power_of_two_up_to(group_n, 256) && whole_vectors(item_m) &&
           whole_vectors(item_n) && within(images, 0, 1);
  }
  [[nodiscard]] int64_t registers(const Product& p) const {
    return (item_m * item_n + width(p) * (item_m + item_n)) * p.sum_bytes() / 4 + 16;
  }

  static std::vector<Direct> fitting(const Device& device, const Product& p, int64_t through_images) {
    if (!applies(device, p)) return {};
    const int64_t w = width(p);
    std::vector<Direct> all;
    const auto add = [&](Direct guess) {
      guess.images = through_images;
      guess.fill = 4;
      if (guess.promising(device, p) && guess.registers(p) <= Traits(device).registers) all.push_back(guess);
    };
    for (const Direct& shape :
         std::vector<Direct>{{8, 16, 2 * w, w}, {8, 8, 2 * w, 2 * w}, {8, 8, w, w}, {32, 2, w, w}, {2, 32, w, w}})
      add(shape);
    // For large products on GPUs whose registers hold no more than one vector each way.
    if (all.empty()) add({16, 16, w, w});
    return all;
  }
};

}  // namespace

const Kernel& direct_kernel() {
  static const KernelOf<Direct> kernel("direct");
  return kernel;
}

}  // namespace hone::kernels::gemm
