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

class Copy final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "copy"; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    const Streaming s(device, p.precision, config, true, p[kOffsetA] | p[kOffsetB] | p[kLda] | p[kLdb]);
    const int64_t groups = s.panels(p[kM], p[kN]);
    if (p[kTransA] != kAsIs || groups == 0) return std::nullopt;
    ProgramSource program = s.program(sources::omatcopy_copy, {{"LANES", s.lanes}, {"CONJUGATE", 0}});
    program.parts.insert(program.parts.end() - 1, sources::omatcopy_scaled);
    return Schedule{{{std::move(program), "copy", groups, s.group_size, copy_arguments(p)}}};
  }

  [[nodiscard]] bool applies(const Device& /*device*/, const Problem& p) const override { return p[kTransA] == kAsIs; }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& /*problem*/) const override {
    return panel_parameters(device);
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    if (p[kTransA] != kAsIs) return {};
    return {panel_guess(device, name())};
  }
};

class Transpose final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "transpose"; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    const int64_t group_size = config["GROUP_SIZE"];
    const int64_t tile_m = config["TILE_M"];
    const int64_t tile_n = config["TILE_N"];
    if (p[kTransA] == kAsIs || !group_size_suits(device, group_size) || !power_of_two_up_to(tile_m, 128) ||
        !power_of_two_up_to(tile_n, 128) || !within(config["BAND"], 1, 4096) || tile_m * tile_n < group_size ||
        (group_size > 1 && tile_m * tile_n > kMaxPassesOverTile * group_size) ||
        tile_n * (tile_m + 1) * static_cast<int64_t>(element_bytes(p.precision)) > device.local_bytes) {
      return std::nullopt;
    }
    const int64_t groups = ceil_div(p[kM], tile_m) * ceil_div(p[kN], tile_n);
    if (!within(groups, 1, INT32_MAX)) return std::nullopt;
    std::vector<Argument> arguments = copy_arguments(p);
    arguments.push_back(Argument::int32(std::min(config["BAND"], ceil_div(p[kM], tile_m))));
    const Settings macros = {
        {"GROUP_SIZE", group_size}, {"TILE_M", tile_m}, {"TILE_N", tile_n}, {"CONJUGATE", p[kTransA] == kConjugated}};
    return Schedule{
        {{{{sources::common_types, sources::common_wide, sources::omatcopy_scaled, sources::omatcopy_transpose},
           build_options(p.precision, macros)},
          "transpose",
          groups,
          group_size,
          std::move(arguments)}}};
  }

  [[nodiscard]] bool applies(const Device& /*device*/, const Problem& p) const override { return p[kTransA] != kAsIs; }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& /*problem*/) const override {
    return {group_size_parameter(device),
            {"TILE_M", {16, 32, 64, 128}},
            {"TILE_N", {16, 32, 64, 128}},
            {"BAND", {1, 4, 16, 64, 4096}, false}};
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    std::vector<Config> configs;
    for (const int64_t side : {64, 32, 16, 8, 4, 2}) {
      if (p[kTransA] == kAsIs || (side == 64 && p[kM] * p[kN] < int64_t{1} << 22U)) continue;
      configs.push_back(
          {"transpose", {{"GROUP_SIZE", usual_group_size(device)}, {"TILE_M", side}, {"TILE_N", side}, {"BAND", 1}}});
    }
    return configs;
  }
};

}  // namespace

const Solver& copy_solver() {
  static const Copy solver;
  return solver;
}

const Solver& transpose_solver() {
  static const Transpose solver;
  return solver;
}

}  // namespace hone::kernels::omatcopy
