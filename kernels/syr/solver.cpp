// Describes syr.cl.
#include "kernels/sources.hpp"
#include "kernels/syr/family.hpp"

namespace hone::kernels::syr {
namespace {

struct Tiles : BandShape {
  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    using A = Argument;
    const Band band = band_of(p);
    const BandTiles tiles(device, *this, band);
    if (tiles.down * tiles.across == 0) return std::nullopt;
    const bool twice = p[kOperation] == kRankTwo;
    const int64_t y = twice ? 2 : 1;
    std::vector<A> arguments = band.arguments();
    arguments.insert(arguments.end(), {A::buffer(1), A::offset(1), A::int64(p[kIncX]), A::buffer(y), A::offset(y),
                                       A::int64(p[twice ? kIncY : kIncX]), A::alpha(), A::int32(tiles.down)});
    return Schedule{{{tiles.program(p.precision, sources::syr_syr, {{"TWICE", twice}}), "syr",
                      tiles.down * tiles.across, tiles.group_size, std::move(arguments)}}};
  }

  static std::vector<BandShape> guesses(const Device& device, const Problem& p) { return {usual(device, p.precision)}; }
};

}  // namespace

const Solver& solver() {
  static const SolverOf<Tiles> solver("tiles");
  return solver;
}

}  // namespace hone::kernels::syr
