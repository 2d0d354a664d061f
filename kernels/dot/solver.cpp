// Describes dot.cl.
#include "core/traits.hpp"
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/dot/family.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::dot {
namespace {

struct Tree : VectorShape {
  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    using A = Argument;
    const Streaming s(device, p.precision, *this, p[kIncX] == 1 && p[kIncY] == 1, p[kOffsetX] | p[kOffsetY]);
    const int64_t total_bytes = needs_fp64(p.precision) ? 32 : 16;
    if (!s.valid || !within(passes, 1, kMaxPasses) || s.group_size * total_bytes > device.local_bytes)
      return std::nullopt;
    const int64_t tiles = std::max<int64_t>(1, ceil_div(p[kN], s.tile()));
    const int64_t used_passes = std::min(passes, tiles);
    const int64_t groups = ceil_div(tiles, used_passes);
    const int64_t y = p[kOperation] <= kDotc ? 1 : 0;

    Settings macros = with_operation(routine(), p);
    if (p[kOperation] == kNrm2 && device.is_cpu() && s.vector > 1)
      macros.set("WIDTH", std::min(s.vector, vector_width(device, p.precision)));
    ProgramSource program = s.program(sources::dot_dot, macros);
    program.parts.insert(program.parts.end() - 1, {sources::common_wide, sources::dot_totals});
    Schedule schedule{
        {{program,
          "dot_tiles",
          groups,
          s.group_size,
          {A::int32(p[kN]), A::int32(used_passes), A::buffer(0), A::offset(0), A::int64(p[kIncX]), A::buffer(y),
           A::offset(y), A::int64(p[kIncY]), A::buffer(y + 1), A::offset(y + 1), A::scratch()}}}};
    if (groups == 1) return schedule;
    schedule.scratch_bytes = groups * total_bytes;
    schedule.launches.push_back(
        {program, "dot_finish", 1, s.group_size, {A::int32(groups), A::scratch(), A::buffer(y + 1), A::offset(y + 1)}});
    return schedule;
  }

  static std::vector<VectorShape> guesses(const Device& device, const Problem& p) {
    // Short vectors take one launch, and long ones leave few totals to join.
    return {usual(device, p[kN] <= 16'384 ? 8 : p[kN] < 8'000'000 ? 2 : 16)};
  }
};

}  // namespace

const Solver& solver() {
  static const SolverOf<Tree> solver("tree");
  return solver;
}

}  // namespace hone::kernels::dot
