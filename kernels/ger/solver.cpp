// Describes ger.cl.
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/ger/family.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::ger {
namespace {

struct Stream : PanelShape {
  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    using A = Argument;
    const Streaming s(device, p.precision, *this, true, p[kOffsetA] | p[kLda]);
    const int64_t groups = panels(s, p[kM], p[kN]);
    if (groups == 0) return std::nullopt;
    return Schedule{
        {{s.program(sources::ger_ger, with_operation(routine(), p, {{"LANES", lanes}})),
          "ger",
          groups,
          s.group_size,
          {A::int32(p[kM]), A::int32(p[kN]), A::alpha(), A::buffer(0), A::offset(0), A::int64(p[kIncX]), A::buffer(1),
           A::offset(1), A::int64(p[kIncY]), A::buffer(2), A::offset(2), A::int64(p[kLda])}}}};
  }

  static std::vector<PanelShape> guesses(const Device& device, const Problem& /*p*/) { return {usual(device)}; }
};

}  // namespace

const Solver& solver() {
  static const SolverOf<Stream> solver("stream");
  return solver;
}

}  // namespace hone::kernels::ger
