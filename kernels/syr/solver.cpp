// Describes syr.cl.
#include "kernels/sources.hpp"
#include "kernels/syr/family.hpp"

namespace hone::kernels::syr {
namespace {

class Tiles final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "tiles"; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    using A = Argument;
    const Band band = band_of(p);
    const BandTiles tiles(device, config, band);
    if (tiles.down * tiles.across == 0) return std::nullopt;
    const bool twice = p[kOperation] == kRankTwo;
    const int64_t y = twice ? 2 : 1;
    std::vector<A> arguments = band.arguments();
    arguments.insert(arguments.end(), {A::buffer(1), A::offset(1), A::int64(p[kIncX]), A::buffer(y), A::offset(y),
                                       A::int64(p[twice ? kIncY : kIncX]), A::alpha(), A::int32(tiles.down)});
    return Schedule{{{tiles.program(p.precision, sources::syr_syr, {{"TWICE", twice}}), "syr",
                      tiles.down * tiles.across, tiles.group_size, std::move(arguments)}}};
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& /*problem*/) const override {
    return BandTiles::parameters(device);
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    return {BandTiles::guess(device, p.precision, name())};
  }
};

}  // namespace

const Solver& solver() {
  static const Tiles solver;
  return solver;
}

}  // namespace hone::kernels::syr
