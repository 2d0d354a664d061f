// Describes copy.cl and transpose.cl.
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/omatcopy/family.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::omatcopy {
namespace {

// More elements for one work-item would only lengthen the unrolled code.
constexpr int64_t kMaxPassesOverTile = 64;

std::vector<Argument> copy_arguments(const Problem& p) {
  using A = Argument;
  return {A::int32(p[kM]),   A::int32(p[kN]), A::alpha(),   A::buffer(0),     A::offset(0),
          A::int64(p[kLda]), A::buffer(1),    A::offset(1), A::int64(p[kLdb])};
}

struct Copy : PanelShape {
  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    const Streaming s(device, p.precision, *this, true, p[kOffsetA] | p[kOffsetB] | p[kLda] | p[kLdb]);
    const int64_t groups = panels(s, p[kM], p[kN]);
    if (p[kTransA] != kAsIs || groups == 0) return std::nullopt;
    ProgramSource program = s.program(sources::omatcopy_copy, {{"LANES", lanes}, {"CONJUGATE", 0}});
    program.parts.insert(program.parts.end() - 1, sources::omatcopy_scaled);
    return Schedule{{{std::move(program), "copy", groups, s.group_size, copy_arguments(p)}}};
  }

  static bool applies(const Device& /*device*/, const Problem& p) { return p[kTransA] == kAsIs; }

  static std::vector<PanelShape> guesses(const Device& device, const Problem& p) {
    if (p[kTransA] != kAsIs) return {};
    return {usual(device)};
  }
};

struct Transpose {
  int64_t group_size, tile_m, tile_n, band;

  static constexpr std::array<Named<Transpose>, 4> names() {
    return {{{"GROUP_SIZE", &Transpose::group_size},
             {"TILE_M", &Transpose::tile_m},
             {"TILE_N", &Transpose::tile_n},
             {"BAND", &Transpose::band, Use::free}}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    if (p[kTransA] == kAsIs || !group_size_suits(device, group_size) || !power_of_two_up_to(tile_m, 128) ||
        !power_of_two_up_to(tile_n, 128) || !within(band, 1, 4096) || tile_m * tile_n < group_size ||
        (group_size > 1 && tile_m * tile_n > kMaxPassesOverTile * group_size) ||
        tile_n * (tile_m + 1) * static_cast<int64_t>(element_bytes(p.precision)) > device.local_bytes) {
      return std::nullopt;
    }
    const int64_t groups = ceil_div(p[kM], tile_m) * ceil_div(p[kN], tile_n);
    if (!within(groups, 1, INT32_MAX)) return std::nullopt;
    std::vector<Argument> arguments = copy_arguments(p);
    arguments.push_back(Argument::int32(std::min(band, ceil_div(p[kM], tile_m))));
    const Settings macros = macros_of(*this, {{"CONJUGATE", p[kTransA] == kConjugated}});
    return Schedule{
        {{{{sources::common_types, sources::common_wide, sources::omatcopy_scaled, sources::omatcopy_transpose},
           build_options(p.precision, macros)},
          "transpose",
          groups,
          group_size,
          std::move(arguments)}}};
  }

  static bool applies(const Device& /*device*/, const Problem& p) { return p[kTransA] != kAsIs; }

  static std::vector<Choices<Transpose>> choices(const Device& device, const Problem& /*p*/) {
    return {{&Transpose::group_size, group_sizes(device)},
            {&Transpose::tile_m, {16, 32, 64, 128}},
            {&Transpose::tile_n, {16, 32, 64, 128}},
            {&Transpose::band, {1, 4, 16, 64, 4096}}};
  }

  static std::vector<Transpose> guesses(const Device& device, const Problem& p) {
    std::vector<Transpose> all;
    for (const int64_t side : {64, 32, 16, 8, 4, 2}) {
      if (p[kTransA] == kAsIs || (side == 64 && p[kM] * p[kN] < int64_t{1} << 22U)) continue;
      all.push_back({.group_size = usual_group_size(device), .tile_m = side, .tile_n = side, .band = 1});
    }
    return all;
  }
};

}  // namespace

const Solver& copy_solver() {
  static const SolverOf<Copy> solver("copy");
  return solver;
}

const Solver& transpose_solver() {
  static const SolverOf<Transpose> solver("transpose");
  return solver;
}

}  // namespace hone::kernels::omatcopy
