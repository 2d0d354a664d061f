// Describes direct.cl.
#include "core/traits.hpp"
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

struct DirectShape {
  int64_t group_m, group_n, item_m, item_n, images;
  int64_t stored_bytes, run, number_registers;

  DirectShape(const Config& config, Precision precision)
      : group_m(config["GROUP_M"]),
        group_n(config["GROUP_N"]),
        item_m(config["ITEM_M"]),
        item_n(config["ITEM_N"]),
        images(config["IMAGES"]),
        stored_bytes(static_cast<int64_t>(element_bytes(precision))),
        run(std::min<int64_t>(4, 16 / stored_bytes)),
        number_registers(static_cast<int64_t>(element_bytes(sum_precision(precision))) / 4) {}

  [[nodiscard]] bool valid() const {
    const auto whole_runs = [&](int64_t items) { return within(items, 1, 16) && items % run == 0; };
    return power_of_two_up_to(group_m, 256) && power_of_two_up_to(group_n, 256) && whole_runs(item_m) &&
           whole_runs(item_n) && within(images, 0, 1);
  }
  [[nodiscard]] int64_t registers() const {
    return (item_m * item_n + run * (item_m + item_n)) * number_registers + 16;
  }
  [[nodiscard]] TileShape tile() const {
    const auto products = static_cast<double>(item_m * item_n);
    // A slice of k has to end where a run does.
    return {group_m * item_m, group_n * item_n, 8,
            128 * products / (products + 2 * static_cast<double>(item_m + item_n))};
  }
};

class Direct final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "direct"; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    const DirectShape s(config, p.precision);
    if (!s.valid() || p[kK] == 0 || (s.images == 1 && !can_read_images(device, p.precision))) return std::nullopt;
    const Settings macros = {{"GROUP_M", s.group_m},
                             {"GROUP_N", s.group_n},
                             {"ITEM_M", s.item_m},
                             {"ITEM_N", s.item_n},
                             {"IMAGES", s.images},
                             {"RUN", s.run},
                             {"RUN_BYTES", s.run * s.stored_bytes}};
    const Copies copies = s.images == 1 ? Copies{true, true} : copies_for_runs(p, s.run, s.run);
    auto schedule = schedule_tiles(device, p, config,
                                   {tile_program(p, {sources::gemm_direct}, macros), "gemm_direct",
                                    s.group_m * s.group_n, s.tile(), copies, s.images == 0});
    if (!schedule || s.images == 0) return schedule;
    if (schedule->scratch_bytes / (4 * s.stored_bytes) > device.max_image_texels) return std::nullopt;
    main_launch(*schedule).arguments.push_back(Argument::scratch_image());
    return schedule;
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& p) const override {
    // Intel's local memory is real, but no nearer than its cache.
    if (device.is_cpu() || (Traits(device).fast_local_memory && device.identity.vendor != "Intel")) return {};
    const int64_t run = DirectShape({}, p.precision).run;
    return {{"GROUP_M", {1, 2, 4, 8, 16, 32, 64}},
            {"GROUP_N", {1, 2, 4, 8, 16, 32}},
            {"ITEM_M", {run, 2 * run, 3 * run}},
            {"ITEM_N", {run, 2 * run, 3 * run}},
            {"IMAGES", up_to(can_read_images(device, p.precision) ? 1 : 0, {0, 1})},
            fill_parameter(device, p)};
  }

  [[nodiscard]] bool promising(const Device& device, const Problem& p, const Config& config) const override {
    const DirectShape s(config, p.precision);
    const Traits traits(device);
    return s.valid() && within(s.group_m * s.group_n, traits.simd_width, 256) &&
           s.registers() <= traits.registers + 16 && tile_suits(device, p, s.tile().m, s.tile().n);
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    if (Traits(device).fast_local_memory) return {};
    return configured(device, p, 0);
  }

  [[nodiscard]] std::vector<Config> suggestions(const Device& device, const Problem& p) const override {
    return configured(device, p, can_read_images(device, p.precision) ? 1 : 0);
  }

 private:
  [[nodiscard]] std::vector<Config> configured(const Device& device, const Problem& p, int64_t images) const {
    struct Guess {
      int64_t group_m, group_n, runs_m, runs_n;
    };
    if (parameters(device, p).empty()) return {};
    const int64_t run = DirectShape({}, p.precision).run;
    std::vector<Config> configs;
    for (const Guess g : {Guess{8, 16, 2, 1}, Guess{8, 8, 2, 2}, Guess{8, 8, 1, 1}, Guess{32, 2, 1, 1},
                          Guess{2, 32, 1, 1}, Guess{16, 16, 1, 1}}) {
      const Config config{"direct",
                          {{"GROUP_M", g.group_m},
                           {"GROUP_N", g.group_n},
                           {"ITEM_M", g.runs_m * run},
                           {"ITEM_N", g.runs_n * run},
                           {"IMAGES", images},
                           {"FILL", 4}}};
      // The last is for large products on GPUs whose registers hold no more than one run each way.
      if (g.group_m == 16 && !configs.empty()) break;
      if (promising(device, p, config) && DirectShape(config, p.precision).registers() <= Traits(device).registers)
        configs.push_back(config);
    }
    return configs;
  }
};

}  // namespace

const Solver& direct_solver() {
  static const Direct solver;
  return solver;
}

}  // namespace hone::kernels::gemm
