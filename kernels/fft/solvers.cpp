// Two ways to share out the passes of a route. A configuration states aims, such as the longest radix and the points
// of a work-item, rather than one length's factors; so it serves every pass of a problem, and other lengths too.
#include <numeric>

#include "core/traits.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/common/typed_solver.hpp"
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

// The parameters that both have.
struct Factoring {
  int64_t radix, factors, order, local_kb, power_of_two, prime;

  static constexpr std::array<Named<Factoring>, 6> names() {
    return {{{"RADIX", &Factoring::radix},
             {"FACTORS", &Factoring::factors},
             {"ORDER", &Factoring::order},
             {"LOCAL_KB", &Factoring::local_kb},
             {"POWER_OF_TWO", &Factoring::power_of_two, Use::optional},
             {"PRIME", &Factoring::prime, Use::optional}}};
  }

  template <typename Shape>
  static std::vector<Choices<Shape>> factor_choices(const Problem& p, std::initializer_list<int64_t> radices) {
    std::vector<Choices<Shape>> all = {
        {&Shape::radix, radices}, {&Shape::factors, {0, 1, 2}}, {&Shape::order, {0, 1, 2, 3, 4, 5}}};
    if (needs_bluestein(p)) all.push_back({&Shape::power_of_two, {0, 1}});
    return all;
  }

  [[nodiscard]] bool is_valid() const {
    return within(radix, 2, kMaxRadix) && within(factors, 0, kMaxChoice) && within(order, 0, kMaxChoice) &&
           within(local_kb, 1, 1 << 16) && (prime == 0 || within(prime, kLeastPrimeLimit, kMaxRadix));
  }

  [[nodiscard]] std::optional<Route> route_within(const Device& device, const Problem& p, Reach reach) const {
    if (reach.across < 2 || routine().flops(p) == 0) return std::nullopt;
    reach.pads_to_power_of_two = power_of_two != 0;
    if (prime != 0) reach.largest_prime = prime;
    return find_route(device, p, reach);
  }

  [[nodiscard]] Factors radices_of(const Pass& pass) const {
    return reordered(factorised(pass.length, radix, factors), order);
  }

  // Whether a smaller FACTORS or ORDER would give every pass the same radices.
  [[nodiscard]] bool repeats_another(const Route& route) const {
    for (const auto choice : {&Factoring::factors, &Factoring::order}) {
      for (Factoring other = *this; other.*choice > 0;) {
        --(other.*choice);
        const auto same = [&](const Pass& pass) { return other.radices_of(pass) == radices_of(pass); };
        if (std::ranges::all_of(route.passes, same)) return true;
      }
    }
    return false;
  }
};

// False if one of them does not fit.
template <typename Shape>
bool add_passes(Schedule& schedule, const Shape& shape, const Device& device, const Problem& p,
                std::span<const Pass> passes) {
  return std::ranges::all_of(passes, [&](const Pass& pass) {
    const std::optional<Tiling> tiling = shape.tiling_of(device, p, pass);
    return tiling && (!is_bounded(p) || within(tiling->group_size, p[kMinGroup], p[kMaxGroup])) &&
           add_launch(schedule, p.precision, pass, *tiling);
  });
}

// A team of work-items holds a line in its registers, and trades points through local memory between stages.
struct Stockham : Factoring {
  int64_t group_size, points, min_run, columns, fuse;

  static constexpr auto names() {
    return names_after<Stockham, 5>(Factoring::names(), {{{"GROUP_SIZE", &Stockham::group_size},
                                                          {"POINTS", &Stockham::points},
                                                          {"MIN_RUN", &Stockham::min_run},
                                                          {"COLUMNS", &Stockham::columns},
                                                          {"FUSE", &Stockham::fuse, Use::optional}}});
  }

  static bool applies(const Device& device, const Problem& p) {
    return (is_bounded(p) || !device.is_cpu()) && largest_group(device, p) > 1;
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    const auto route = route_of(device, p);
    if (!route) return std::nullopt;
    Schedule all{{}, route->scratch_bytes};
    const std::span passes = route->passes;
    const size_t fused = fused_passes(device, p, *route);
    if (fused > 0 && !add_fused_launch(all, device, p, passes.first(fused), {radix, points, group_size}))
      return std::nullopt;
    if (!add_passes(all, *this, device, p, passes.subspan(fused))) return std::nullopt;
    return all;
  }

  static std::vector<Choices<Stockham>> choices(const Device& device, const Problem& p) {
    using Values = std::vector<int64_t>;
    Values group_sizes = {usual_group_size(device, p)};
    for (const int64_t size : {32, 64, 128, 192, 256, 384, 512, 1024}) {
      if (within(size, p[kMinGroup], largest_group(device, p)) && size != group_sizes.front())
        group_sizes.push_back(size);
    }
    std::ranges::sort(group_sizes);
    const Stockham guess = guesses(device, p).front();
    const auto route = guess.route_of(device, p);
    const bool simple =
        route && route->passes.size() == 1 && !route->passes[0].in_across && !route->passes[0].out_across;
    const int64_t most_kb = std::max<int64_t>(80, usable_local_bytes(device) / 1024);
    auto all = factor_choices<Stockham>(p, {8, 10, 12, 16, 20, 25, 32});
    all.insert(all.end(),
               {{&Stockham::group_size, group_sizes},
                {&Stockham::points, {4, 8, 12, 16, 24, 32}},
                {&Stockham::min_run, {0, 8, 16, 64}},
                {&Stockham::columns, simple ? Values{guess.columns} : Values{2, 4, 8, 16, 32}},
                {&Stockham::local_kb, simple ? Values{guess.local_kb} : up_to(most_kb, {20, 40, 80, 160, 224})}});
    if (guess.prime != 0) all.push_back({&Stockham::prime, {0, guess.prime}});
    if (guess.fuse == 1) all.push_back({&Stockham::fuse, {0, 1}});
    return all;
  }

  [[nodiscard]] bool promising(const Device& device, const Problem& p) const {
    const auto route = route_of(device, p);
    if (!route || repeats_another(*route)) return false;
    const size_t fused = fused_passes(device, p, *route);
    // These do not concern a fused launch.
    if (fused == route->passes.size())
      return factors == 0 && order == 0 && min_run == 8 && local_kb == 80 && columns == 128 / point_bytes(p);
    return std::ranges::all_of(std::span(route->passes).subspan(fused), [&](const Pass& pass) {
      const auto tiling = tiling_of(device, p, pass);
      // A line that fills local memory needs a large group, whatever the usual bound.
      return tiling && 4 * tiling->items * tiling->tile > 3 * tiling->group_size &&
             tiling->group_size <= std::max(p[kMaxGroup], tiling->tile_values / 8) &&
             held_points(*tiling, pass.length) * point_bytes(p) <= kAmpleItemBytes;
    });
  }

  static std::vector<Stockham> guesses(const Device& device, const Problem& p) {
    if (!applies(device, p)) return {};
    const int64_t run = 128 / point_bytes(p);
    // Short lines want many work-items, so that their accesses are contiguous; long ones want few stages.
    const int64_t longest = std::max({p[kNx], p[kNy], p[kNz]});
    const bool is_single = p.precision == Precision::f32;
    const int64_t most = longest_butterfly(device, p);
    const bool convolves = needs_bluestein(p, most);
    // Bluestein's chirps and filter take registers too.
    const int64_t usual_radix = std::min<int64_t>(convolves && !is_single ? most / 2 : most,
                                                  is_single && (convolves || longest > 8192) ? 32 : 16);
    const int64_t usual_points = !is_single ? 8 : longest > 8192 ? 24 : longest > 3000 ? 16 : usual_radix > 16 ? 12 : 8;
    const auto guess = [&](int64_t kilobytes, int64_t tile_columns, int64_t item_points) {
      Stockham shape{
          {.radix = usual_radix, .local_kb = kilobytes, .prime = convolves && !needs_bluestein(p) ? most : 0}};
      shape.group_size = usual_group_size(device, p);
      shape.points = item_points;
      shape.min_run = convolves ? 0 : 8;
      shape.columns = tile_columns;
      return shape;
    };
    // A pass less is worth narrower tiles, and fewer of them at a time.
    std::vector<Stockham> all = {guess(80, run, usual_points),      guess(80, run / 2, usual_points),
                                 guess(160, run / 2, usual_points), guess(160, run / 2, 2 * run),
                                 guess(160, run / 4, usual_points), guess(224, run / 2, 2 * run)};
    std::ranges::stable_sort(all, {}, [&](const Stockham& shape) {
      const auto route = shape.route_of(device, p);
      return route ? route->passes.size() : SIZE_MAX;
    });
    Stockham fusing = all.front();
    fusing.fuse = 1;
    if (const auto route = fusing.route_of(device, p); route && fusing.fused_passes(device, p, *route) > 0)
      all.insert(all.begin(), fusing);
    // For small work-groups.
    all.insert(all.end(), {guess(20, 4, run), guess(5, 2, run), guess(2, 2, run)});
    return all;
  }

  [[nodiscard]] std::optional<Tiling> tiling_of(const Device& device, const Problem& p, const Pass& pass) const {
    const bool across = pass.in_across || pass.out_across;
    const int64_t least_tile = across ? columns : 1;
    Tiling tiling{radices_of(pass)};
    tiling.items = team_size(tiling.radices, pass.length, points, group_limit(device, p) / least_tile);
    const auto is_scattered = [&](int64_t stage_radix) {
      return std::min(tiling.items, pass.length / stage_radix) < min_run;
    };
    tiling.staged_in = !pass.in_across && is_scattered(tiling.radices.front());
    tiling.staged_out = pass.untangles || (!pass.out_across && is_scattered(tiling.radices.back()));
    const int64_t fitting = group_size / tiling.items;
    tiling.tile =
        std::max(least_tile, across ? static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(fitting))) : fitting);
    const auto fits = [&] { return tiling.tile_values * point_bytes(p) <= usable_local_bytes(device); };
    for (lay_out(tiling, pass); !fits() && tiling.tile > 1; lay_out(tiling, pass)) tiling.tile /= 2;
    tiling.group_size = std::clamp(round_up(tiling.items * tiling.tile, kWarp), group_size, group_limit(device, p));
    if (!fits() || held_points(tiling, pass.length) > kMaxItemPoints) return std::nullopt;
    return tiling;
  }

 private:
  [[nodiscard]] std::optional<Route> route_of(const Device& device, const Problem& p) const {
    if (!is_valid() || !within(group_size, 2, group_limit(device, p)) || !within(points, 1, kMaxItemPoints) ||
        !power_of_two_up_to(columns, group_size))
      return std::nullopt;
    const int64_t room =
        std::min(std::min(1024 * local_kb, usable_local_bytes(device)) / point_bytes(p), group_limit(device, p) * 28);
    const auto unpadded = [](int64_t padded) { return (padded - kBanks - 2) * kBanks / (kBanks + 1); };
    return route_within(device, p, {.along = unpadded(room), .across = unpadded(room / columns), .can_skip = true});
  }

  [[nodiscard]] size_t fused_passes(const Device& device, const Problem& p, const Route& route) const {
    return fuse == 1 && !is_bounded(p) ? fusable_passes(device, p, route.passes) : 0;
  }

  static int64_t largest_group(const Device& device, const Problem& p) {
    return std::min({device.max_group_size, p[kMaxGroup], int64_t{1024}});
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
};

// One work-item has the whole tile, with a line in each lane of its vectors. It needs no barrier, so it runs anywhere.
struct Serial : Factoring {
  int64_t lanes;

  static constexpr auto names() { return names_after<Serial, 1>(Factoring::names(), {{{"LANES", &Serial::lanes}}}); }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    const auto route = route_of(device, p);
    if (!route) return std::nullopt;
    Schedule all{{}, route->scratch_bytes};
    if (!add_passes(all, *this, device, p, route->passes)) return std::nullopt;
    return all;
  }

  static std::vector<Choices<Serial>> choices(const Device& /*device*/, const Problem& p) {
    auto all = factor_choices<Serial>(p, {4, 6, 8, 10, 16});
    all.insert(all.end(), {{&Serial::lanes, {1, 4, 8, 16}}, {&Serial::local_kb, {32, 128, 512}}});
    return all;
  }

  [[nodiscard]] bool promising(const Device& device, const Problem& p) const {
    const auto route = route_of(device, p);
    const auto has_lines = [](const Pass& pass) { return pass.levels[0].count > 1; };
    return route && !repeats_another(*route) &&
           (!device.is_cpu() || (lanes > 1) == std::ranges::any_of(route->passes, has_lines));
  }

  static std::vector<Serial> guesses(const Device& device, const Problem& p) {
    const Factoring usual{.radix = 8, .local_kb = 512};
    const Serial wide{usual, 64 / point_bytes(p)}, single{usual, 1};
    if (device.is_cpu() && wide.promising(device, p)) return {wide, single};
    return {single};
  }

  [[nodiscard]] std::optional<Tiling> tiling_of(const Device& device, const Problem& p, const Pass& pass) const {
    Tiling tiling{radices_of(pass)};
    tiling.lanes = lanes;
    tiling.staged_in = tiling.lanes > 1;
    tiling.staged_out = tiling.lanes > 1 || pass.untangles;
    if (tiling.staged_out || tiling.radices.size() > 1 || (pass.chirps_in && pass.chirps_out))
      tiling.pitch = pass.points();
    tiling.tile_values = std::max<int64_t>(1, 2 * tiling.pitch);
    if (tiling.tile_values * tiling.lanes * point_bytes(p) > device.local_bytes) return std::nullopt;
    return tiling;
  }

 private:
  [[nodiscard]] std::optional<Route> route_of(const Device& device, const Problem& p) const {
    if (!is_valid() || !power_of_two_up_to(lanes, 16) || lanes == 2) return std::nullopt;
    const int64_t bytes = 2 * lanes * point_bytes(p);
    // A real transform's line has one more point.
    const int64_t longest = std::min(1024 * local_kb, device.local_bytes - bytes) / bytes;
    return route_within(device, p, {.along = longest, .across = longest});
  }
};

}  // namespace

const Solver& stockham_solver() {
  static const SolverOf<Stockham> solver("stockham");
  return solver;
}

const Solver& serial_solver() {
  static const SolverOf<Serial> solver("serial");
  return solver;
}

}  // namespace hone::kernels::fft
