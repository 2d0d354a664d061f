// Two ways to share out the passes of a route. A configuration states aims, such as the longest radix and the points
// of a work-item, rather than one length's factors; so it serves every pass of a problem, and other lengths too.
#include <numeric>

#include "core/traits.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/fft/family.hpp"
#include "kernels/fft/fused.hpp"
#include "kernels/fft/route.hpp"

namespace hone::kernels::fft {
namespace {

constexpr int64_t kMaxChoice = 24;
constexpr int64_t kMaxItemPoints = 64;
// A work-item that holds more spills its registers.
constexpr int64_t kAmpleItemBytes = 320;
// Bluestein's method itself needs butterflies this long.
constexpr int64_t kLeastPrimeLimit = 7;
constexpr int64_t kWarp = 32;
// The complex numbers in single precision that fill the banks of local memory once.
constexpr int64_t kBanks = 16;

int64_t point_bytes(const Problem& p) { return 2 * static_cast<int64_t>(element_bytes(p.precision)); }

// The usual bounds only guide the search on a GPU. Others are binding.
bool is_bounded(const Problem& p) { return p[kMinGroup] != kUsualMinGroup || p[kMaxGroup] != kUsualMaxGroup; }

bool needs_bluestein(const Problem& p, int64_t largest_prime = kMaxRadix) {
  return !is_smooth(p[kNx], largest_prime) || !is_smooth(p[kNy], largest_prime) || !is_smooth(p[kNz], largest_prime);
}

// A butterfly's points may take half of a work-item's registers.
int64_t longest_butterfly(const Device& device, const Problem& p) {
  return std::clamp(2 * (Traits(device).registers + 1) / point_bytes(p), kLeastPrimeLimit, kMaxRadix);
}

std::vector<Parameter> factor_parameters(const Problem& p, std::initializer_list<int64_t> radices) {
  std::vector<Parameter> parameters = {{"RADIX", radices}, {"FACTORS", {0, 1, 2}}, {"ORDER", {0, 1, 2, 3, 4, 5}}};
  if (needs_bluestein(p)) parameters.push_back({"POWER_OF_TWO", {0, 1}});
  return parameters;
}

class PassSolver : public Solver {
 public:
  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const final {
    const auto route = route_of(device, p, config);
    if (!route) return std::nullopt;
    Schedule schedule{{}, route->scratch_bytes};
    const std::span passes = route->passes;
    const size_t fused = fused_passes(device, p, config, *route);
    if (fused > 0 && !add_fused_launch(schedule, device, p, passes.first(fused),
                                       {config["RADIX"], config["POINTS"], config["GROUP_SIZE"]}))
      return std::nullopt;
    for (const Pass& pass : passes.subspan(fused)) {
      const auto tiling = tiling_of(device, p, config, pass);
      if (!tiling || (is_bounded(p) && !within(tiling->group_size, p[kMinGroup], p[kMaxGroup])) ||
          !add_launch(schedule, p.precision, pass, *tiling))
        return std::nullopt;
    }
    return schedule;
  }

 protected:
  [[nodiscard]] std::optional<Route> route_of(const Device& device, const Problem& p, const Config& config) const {
    if (!within(config["RADIX"], 2, kMaxRadix) || !within(config["FACTORS"], 0, kMaxChoice) ||
        !within(config["ORDER"], 0, kMaxChoice) || !within(config["LOCAL_KB"], 1, 1 << 16) || routine().flops(p) == 0)
      return std::nullopt;
    auto reach = reach_of(device, p, config);
    if (!reach || reach->across < 2) return std::nullopt;
    reach->pads_to_power_of_two = config["POWER_OF_TWO"] != 0;
    if (config["PRIME"] != 0) reach->largest_prime = config["PRIME"];
    if (!within(reach->largest_prime, kLeastPrimeLimit, kMaxRadix)) return std::nullopt;
    return find_route(device, p, *reach);
  }

  [[nodiscard]] size_t fused_passes(const Device& device, const Problem& p, const Config& config,
                                    const Route& route) const {
    return config["FUSE"] == 1 && this == &stockham_solver() && !is_bounded(p) ? fusable_passes(device, p, route.passes)
                                                                               : 0;
  }

  static Factors radices_of(const Config& config, const Pass& pass) {
    return reordered(factorised(pass.length, config["RADIX"], config["FACTORS"]), config["ORDER"]);
  }

  // Whether a smaller FACTORS or ORDER would give every pass the same radices.
  static bool repeats_another(const Route& route, const Config& config) {
    for (const std::string_view name : {"FACTORS", "ORDER"}) {
      for (Config other = config; other[name] > 0;) {
        other.parameters.set(name, other[name] - 1);
        const auto same = [&](const Pass& pass) { return radices_of(other, pass) == radices_of(config, pass); };
        if (std::ranges::all_of(route.passes, same)) return true;
      }
    }
    return false;
  }

  [[nodiscard]] virtual std::optional<Reach> reach_of(const Device& device, const Problem& p,
                                                      const Config& config) const = 0;
  [[nodiscard]] virtual std::optional<Tiling> tiling_of(const Device& device, const Problem& p, const Config& config,
                                                        const Pass& pass) const = 0;
};

// A team of work-items holds a line in its registers, and trades points through local memory between stages.
class Stockham final : public PassSolver {
 public:
  [[nodiscard]] std::string_view name() const override { return "stockham"; }

  [[nodiscard]] bool applies(const Device& device, const Problem& p) const override { return suits(device, p); }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& p) const override {
    std::vector<Parameter> parameters = factor_parameters(p, {8, 10, 12, 16, 20, 25, 32});
    std::vector<int64_t> group_sizes = {usual_group_size(device, p)};
    for (const int64_t size : {32, 64, 128, 192, 256, 384, 512, 1024}) {
      if (within(size, p[kMinGroup], largest_group(device, p)) && size != group_sizes.front())
        group_sizes.push_back(size);
    }
    std::ranges::sort(group_sizes);
    const Config guess = guesses(device, p).front();
    const auto route = route_of(device, p, guess);
    const bool simple =
        route && route->passes.size() == 1 && !route->passes[0].in_across && !route->passes[0].out_across;
    parameters.insert(parameters.end(),
                      {{"GROUP_SIZE", group_sizes},
                       {"POINTS", {4, 8, 12, 16, 24, 32}},
                       {"MIN_RUN", {0, 8, 16, 64}},
                       {"COLUMNS", simple ? std::vector{guess["COLUMNS"]} : std::vector<int64_t>{2, 4, 8, 16, 32}},
                       {"LOCAL_KB", simple ? std::vector{guess["LOCAL_KB"]}
                                           : up_to(std::max<int64_t>(80, usable_local_bytes(device) / 1024),
                                                   {20, 40, 80, 160, 224})}});
    if (guess["PRIME"] != 0) parameters.push_back({"PRIME", {0, guess["PRIME"]}});
    if (guess["FUSE"] == 1) parameters.push_back({"FUSE", {0, 1}});
    return parameters;
  }

  [[nodiscard]] bool promising(const Device& device, const Problem& p, const Config& config) const override {
    const auto route = route_of(device, p, config);
    if (!route || repeats_another(*route, config)) return false;
    const size_t fused = fused_passes(device, p, config, *route);
    // These do not concern a fused launch.
    if (fused == route->passes.size())
      return config["FACTORS"] == 0 && config["ORDER"] == 0 && config["MIN_RUN"] == 8 && config["LOCAL_KB"] == 80 &&
             config["COLUMNS"] == 128 / point_bytes(p);
    return std::ranges::all_of(std::span(route->passes).subspan(fused), [&](const Pass& pass) {
      const auto tiling = tiling_of(device, p, config, pass);
      // A line that fills local memory needs a large group, whatever the usual bound.
      return tiling && 4 * tiling->items * tiling->tile > 3 * tiling->group_size &&
             tiling->group_size <= std::max(p[kMaxGroup], tiling->tile_values / 8) &&
             held_points(*tiling, pass.length) * point_bytes(p) <= kAmpleItemBytes;
    });
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    if (!suits(device, p)) return {};
    const int64_t run = 128 / point_bytes(p);
    // Short lines want many work-items, so that their accesses are contiguous; long ones want few stages.
    const int64_t longest = std::max({p[kNx], p[kNy], p[kNz]});
    const bool is_single = p.precision == Precision::f32;
    const int64_t most = longest_butterfly(device, p);
    const bool convolves = needs_bluestein(p, most);
    // Bluestein's chirps and filter take registers too.
    const int64_t radix = std::min<int64_t>(convolves && !is_single ? most / 2 : most,
                                            is_single && (convolves || longest > 8192) ? 32 : 16);
    const int64_t usual_points = !is_single ? 8 : longest > 8192 ? 24 : longest > 3000 ? 16 : radix > 16 ? 12 : 8;
    const auto guess = [&](int64_t kilobytes, int64_t columns, int64_t points) {
      Config config{"stockham",
                    {{"RADIX", radix},
                     {"FACTORS", 0},
                     {"ORDER", 0},
                     {"POINTS", points},
                     {"GROUP_SIZE", usual_group_size(device, p)},
                     {"MIN_RUN", convolves ? 0 : 8},
                     {"COLUMNS", columns},
                     {"LOCAL_KB", kilobytes}}};
      if (convolves && !needs_bluestein(p)) config.parameters.set("PRIME", most);
      return config;
    };
    // A pass less is worth narrower tiles, and fewer of them at a time.
    std::vector<Config> configs = {guess(80, run, usual_points),      guess(80, run / 2, usual_points),
                                   guess(160, run / 2, usual_points), guess(160, run / 2, 2 * run),
                                   guess(160, run / 4, usual_points), guess(224, run / 2, 2 * run)};
    std::ranges::stable_sort(configs, {}, [&](const Config& config) {
      const auto route = route_of(device, p, config);
      return route ? route->passes.size() : SIZE_MAX;
    });
    Config fusing = configs.front();
    fusing.parameters.set("FUSE", 1);
    if (const auto route = route_of(device, p, fusing); route && fused_passes(device, p, fusing, *route) > 0)
      configs.insert(configs.begin(), std::move(fusing));
    // For small work-groups.
    configs.insert(configs.end(), {guess(20, 4, run), guess(5, 2, run), guess(2, 2, run)});
    return configs;
  }

 private:
  static int64_t largest_group(const Device& device, const Problem& p) {
    return std::min({device.max_group_size, p[kMaxGroup], int64_t{1024}});
  }
  static bool suits(const Device& device, const Problem& p) {
    return (is_bounded(p) || !device.is_cpu()) && largest_group(device, p) > 1;
  }
  static int64_t usual_group_size(const Device& device, const Problem& p) {
    return std::min(std::max<int64_t>(128, p[kMinGroup]), largest_group(device, p));
  }
  static int64_t group_limit(const Device& device, const Problem& p) {
    return is_bounded(p) ? largest_group(device, p) : std::min<int64_t>(device.max_group_size, 1024);
  }

  static int64_t held_points(const Tiling& tiling, int64_t length) {
    int64_t most = 0;
    for (const int64_t radix : tiling.radices) most = std::max(most, radix * ceil_div(length / radix, tiling.items));
    return most;
  }

  // Of the teams that some stage keeps evenly busy, the one nearest to the wanted size.
  static int64_t team_size(const Factors& radices, int64_t length, int64_t points, int64_t limit) {
    const auto miss = [&](int64_t items) {
      return std::abs(std::log(static_cast<double>(items * points) / static_cast<double>(length)));
    };
    int64_t best = 1;
    for (const int64_t radix : radices) {
      for (int64_t rounds = 1; rounds * radix <= kMaxItemPoints; ++rounds) {
        const int64_t items = ceil_div(length / radix, rounds);
        if (items <= limit && miss(items) < miss(best)) best = items;
      }
    }
    return best;
  }

  static void lay_out(Tiling& tiling, const Pass& pass) {
    // The first stage writes points a radix apart.
    tiling.pad_period = tiling.radices.front() % 2 == 0 ? std::lcm(tiling.radices.front(), kBanks) : 0;
    tiling.pitch = pass.points() + (tiling.pad_period > 0 ? pass.points() / tiling.pad_period : 0);
    // Each line takes up the banks where the work-items of the one before it leave off.
    const int64_t shift = pass.in_across || pass.out_across ? ceil_div(kBanks, tiling.tile) : tiling.items;
    while (tiling.tile > 1 && (shift == 1 ? tiling.pitch % 2 == 0 : (tiling.pitch - shift) % kBanks != 0))
      ++tiling.pitch;
    const bool trades =
        tiling.radices.size() > 1 || tiling.staged_in || tiling.staged_out || (pass.chirps_in && pass.chirps_out);
    tiling.tile_values = trades ? tiling.tile * tiling.pitch : 1;
  }

  [[nodiscard]] std::optional<Reach> reach_of(const Device& device, const Problem& p,
                                              const Config& config) const override {
    if (!within(config["GROUP_SIZE"], 2, group_limit(device, p)) || !within(config["POINTS"], 1, kMaxItemPoints) ||
        !power_of_two_up_to(config["COLUMNS"], config["GROUP_SIZE"]))
      return std::nullopt;
    const int64_t points = std::min(std::min(1024 * config["LOCAL_KB"], usable_local_bytes(device)) / point_bytes(p),
                                    group_limit(device, p) * 28);
    const auto unpadded = [](int64_t room) { return (room - kBanks - 2) * kBanks / (kBanks + 1); };
    return Reach{.along = unpadded(points), .across = unpadded(points / config["COLUMNS"]), .can_skip = true};
  }

  [[nodiscard]] std::optional<Tiling> tiling_of(const Device& device, const Problem& p, const Config& config,
                                                const Pass& pass) const override {
    const bool across = pass.in_across || pass.out_across;
    const int64_t least_tile = across ? config["COLUMNS"] : 1;
    Tiling tiling{radices_of(config, pass)};
    tiling.items = team_size(tiling.radices, pass.length, config["POINTS"], group_limit(device, p) / least_tile);
    const auto is_scattered = [&](int64_t radix) {
      return std::min(tiling.items, pass.length / radix) < config["MIN_RUN"];
    };
    tiling.staged_in = !pass.in_across && is_scattered(tiling.radices.front());
    tiling.staged_out = pass.untangles || (!pass.out_across && is_scattered(tiling.radices.back()));
    const int64_t fitting = config["GROUP_SIZE"] / tiling.items;
    tiling.tile =
        std::max(least_tile, across ? static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(fitting))) : fitting);
    const auto fits = [&] { return tiling.tile_values * point_bytes(p) <= usable_local_bytes(device); };
    for (lay_out(tiling, pass); !fits() && tiling.tile > 1; lay_out(tiling, pass)) tiling.tile /= 2;
    tiling.group_size =
        std::clamp(round_up(tiling.items * tiling.tile, kWarp), config["GROUP_SIZE"], group_limit(device, p));
    if (!fits() || held_points(tiling, pass.length) > kMaxItemPoints) return std::nullopt;
    return tiling;
  }
};

// One work-item has the whole tile, with a line in each lane of its vectors. It needs no barrier, so it runs anywhere.
class Serial final : public PassSolver {
 public:
  [[nodiscard]] std::string_view name() const override { return "serial"; }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& /*device*/, const Problem& p) const override {
    std::vector<Parameter> parameters = factor_parameters(p, {4, 6, 8, 10, 16});
    parameters.insert(parameters.end(), {{"LANES", {1, 4, 8, 16}}, {"LOCAL_KB", {32, 128, 512}}});
    return parameters;
  }

  [[nodiscard]] bool promising(const Device& device, const Problem& p, const Config& config) const override {
    const auto route = route_of(device, p, config);
    const auto has_lines = [](const Pass& pass) { return pass.levels[0].count > 1; };
    return route && !repeats_another(*route, config) &&
           (!device.is_cpu() || (config["LANES"] > 1) == std::ranges::any_of(route->passes, has_lines));
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    const auto with_lanes = [](int64_t lanes) {
      return Config{"serial", {{"RADIX", 8}, {"FACTORS", 0}, {"ORDER", 0}, {"LANES", lanes}, {"LOCAL_KB", 512}}};
    };
    const Config wide = with_lanes(64 / point_bytes(p));
    if (device.is_cpu() && promising(device, p, wide)) return {wide, with_lanes(1)};
    return {with_lanes(1)};
  }

 private:
  [[nodiscard]] std::optional<Reach> reach_of(const Device& device, const Problem& p,
                                              const Config& config) const override {
    if (!power_of_two_up_to(config["LANES"], 16) || config["LANES"] == 2) return std::nullopt;
    const int64_t bytes = 2 * config["LANES"] * point_bytes(p);
    // A real transform's line has one more point.
    const int64_t longest = std::min(1024 * config["LOCAL_KB"], device.local_bytes - bytes) / bytes;
    return Reach{longest, longest};
  }

  [[nodiscard]] std::optional<Tiling> tiling_of(const Device& device, const Problem& p, const Config& config,
                                                const Pass& pass) const override {
    Tiling tiling{radices_of(config, pass)};
    tiling.lanes = config["LANES"];
    tiling.staged_in = tiling.lanes > 1;
    tiling.staged_out = tiling.lanes > 1 || pass.untangles;
    if (tiling.staged_out || tiling.radices.size() > 1 || (pass.chirps_in && pass.chirps_out))
      tiling.pitch = pass.points();
    tiling.tile_values = std::max<int64_t>(1, 2 * tiling.pitch);
    if (tiling.tile_values * tiling.lanes * point_bytes(p) > device.local_bytes) return std::nullopt;
    return tiling;
  }
};

}  // namespace

const Solver& stockham_solver() {
  static const Stockham solver;
  return solver;
}

const Solver& serial_solver() {
  static const Serial solver;
  return solver;
}

}  // namespace hone::kernels::fft
