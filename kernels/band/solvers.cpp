// Describes tiles.cl, rows.cl and solve.cl.
#include "kernels/band/family.hpp"
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::band {
namespace {

using A = Argument;

// Up to so many diagonals, tiles would be mostly empty, and a work-item's own loop is short.
constexpr int64_t kNarrowBand = 96;

std::vector<A> with(std::vector<A> arguments, std::initializer_list<A> more) {
  arguments.insert(arguments.end(), more);
  return arguments;
}

int64_t sum_bytes(const Problem& p) { return static_cast<int64_t>(element_bytes(sum_precision(p.precision))); }
bool is_product(const Problem& p) { return p[kForm] < kSolve; }

struct Tiles : BandShape {
  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    const Band band = band_of(p);
    const BandTiles tiles(device, *this, band);
    const int64_t count = tiles.down * tiles.across;
    if (count == 0 || !is_product(p)) return std::nullopt;
    const int64_t scratch_bytes = count * (tiles.height() + tiles.width()) * sum_bytes(p);
    const int64_t local_numbers = group_size * rows + tiles.width() * (lanes + 1);
    if (local_numbers * sum_bytes(p) > device.local_bytes || scratch_bytes > device.max_buffer_bytes)
      return std::nullopt;
    const int64_t finishers = group_size >= 64 ? 8 : 1;
    const ProgramSource program = tiles.program(
        p.precision, sources::band_tiles,
        {{"AS_IS", p[kForm] != kTransposed}, {"TRANSPOSED", p[kForm] != kAsIs}, {"FINISHERS", finishers}});
    return Schedule{{{program, "band_tiles", count, group_size,
                      with(band.arguments(), {A::buffer(1), A::offset(1), A::int64(p[kIncX]), A::alpha(), A::scratch(),
                                              A::int32(tiles.down)})},
                     {program,
                      "band_finish",
                      ceil_div(length_of_y(p), group_size / finishers),
                      group_size,
                      {A::int32(band.m), A::int32(band.n), A::int32(band.below), A::int32(band.above), A::buffer(2),
                       A::offset(2), A::int64(p[kIncY]), A::alpha(), A::beta(), A::scratch(), A::int32(tiles.down)}}},
                    scratch_bytes};
  }

  static bool applies(const Device& /*device*/, const Problem& p) { return is_product(p); }

  static std::vector<BandShape> guesses(const Device& device, const Problem& p) {
    if (!is_product(p) || std::min({p[kBelow] + p[kAbove], std::max(p[kM], p[kN])}) < kNarrowBand) return {};
    return {usual(device, p.precision)};
  }
};

struct Rows {
  int64_t group_size;

  static constexpr std::array<Named<Rows>, 1> names() { return {{{"GROUP_SIZE", &Rows::group_size}}}; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    if (!is_product(p) || !group_size_suits(device, group_size) || length_of_y(p) == 0) return std::nullopt;
    // A CPU's groups have one work-item, and each costs a call.
    const int64_t steps = group_size == 1 ? 64 : 1;
    const ProgramSource program =
        band_program(p.precision, {sources::band_rows}, {{"GROUP_SIZE", group_size}, {"STEPS", steps}});
    const bool copies = p[kInPlace] != 0;
    Schedule schedule{
        {{program, "band_rows", ceil_div(length_of_y(p), group_size * steps), group_size,
          with(band_of(p).arguments(),
               {copies ? A::scratch() : A::buffer(1), copies ? A::int64(0) : A::offset(1),
                A::int64(copies ? 1 : p[kIncX]), A::buffer(2), A::offset(2), A::int64(p[kIncY]), A::alpha(), A::beta(),
                A::int32(p[kForm] != kTransposed), A::int32(p[kForm] != kAsIs)})}}};
    if (!copies) return schedule;
    schedule.reserve_scratch(length_of_x(p) * static_cast<int64_t>(element_bytes(p.precision)));
    schedule.launches.insert(schedule.launches.begin(), {program,
                                                         "band_copy",
                                                         ceil_div(length_of_x(p), group_size * steps),
                                                         group_size,
                                                         {A::int32(length_of_x(p)), A::buffer(1), A::offset(1),
                                                          A::int64(p[kIncX]), A::scratch()}});
    return schedule;
  }

  static bool applies(const Device& /*device*/, const Problem& p) { return is_product(p); }

  static std::vector<Choices<Rows>> choices(const Device& device, const Problem& /*p*/) {
    return {{&Rows::group_size, group_sizes(device)}};
  }

  static std::vector<Rows> guesses(const Device& device, const Problem& p) {
    if (!is_product(p)) return {};
    return {{std::min<int64_t>(usual_group_size(device), 64)}};
  }
};

struct Substitution {
  int64_t group_size;

  static constexpr std::array<Named<Substitution>, 1> names() { return {{{"GROUP_SIZE", &Substitution::group_size}}}; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    if (is_product(p) || !group_size_suits(device, group_size)) return std::nullopt;
    int64_t block = std::min<int64_t>(group_size, 32);
    while (block > 0 && (block * (block + 2) + group_size) * sum_bytes(p) > device.local_bytes) block /= 2;
    if (block == 0) return std::nullopt;
    return Schedule{{{band_program(p.precision, {sources::steps_system, sources::band_solve},
                                   {{"GROUP_SIZE", group_size}, {"BLOCK", block}}),
                      "band_solve", 1, group_size,
                      with(band_of(p).arguments(), {A::buffer(1), A::offset(1), A::int64(p[kIncY]),
                                                    A::int32(p[kForm] == kSolveTransposed), A::scratch()})}},
                    band_of(p).n * sum_bytes(p)};
  }

  static bool applies(const Device& /*device*/, const Problem& p) { return !is_product(p); }

  // A system cannot be checked on the tuner's random data.
  static std::vector<Choices<Substitution>> choices(const Device& /*device*/, const Problem& /*p*/) { return {}; }

  static std::vector<Substitution> guesses(const Device& device, const Problem& p) {
    if (is_product(p)) return {};
    return {{usual_group_size(device)}};
  }
};

}  // namespace

std::vector<const Solver*> solvers() {
  static const SolverOf<Tiles> tiles("tiles");
  static const SolverOf<Rows> rows("rows");
  static const SolverOf<Substitution> substitution("solve");
  return {&tiles, &rows, &substitution};
}

}  // namespace hone::kernels::band
