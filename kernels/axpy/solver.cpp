// Describes axpy.cl.
#include "kernels/axpy/family.hpp"
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::axpy {
namespace {

// An absent term gets x's buffer, and is not read.
void add_terms(const Problem& p, std::vector<Argument>& arguments) {
  arguments.push_back(Argument::int32x4({p[kAlphaTimes], p[kAlphaOver], p[kBetaTimes], p[kBetaOver]}));
  int64_t next = vector_count(p);
  for (const Index term : kTerms) {
    const int64_t operand = p[term] == kAbsent ? 0 : next++;
    arguments.insert(arguments.end(), {Argument::buffer(operand), Argument::offset(operand)});
  }
}

struct Stream : VectorShape {
  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    using A = Argument;
    const Streaming s(device, p.precision, *this, p[kIncX] == 1 && p[kIncY] == 1 && p[kIncZ] == 1,
                      p[kOffsetX] | p[kOffsetY] | (p[kOperation] == kHad ? p[kOffsetZ] : 0));
    if (!s.valid || !within(passes, 1, kMaxPasses) || p[kN] == 0) return std::nullopt;
    const int64_t used_passes = std::min(passes, ceil_div(p[kN], s.tile()));
    const int64_t y = p[kOperation] == kScal ? 0 : 1;
    const int64_t z = has_z(p) ? 2 : y;
    const bool has_terms = p != routine().without_options(p);
    const Settings macros = has_terms ? Settings{{"TERMS", 1}} : Settings();
    Schedule schedule{{{s.program(sources::axpy_axpy, with_operation(routine(), p, macros)),
                        "axpy",
                        ceil_div(p[kN], used_passes * s.tile()),
                        s.group_size,
                        {A::int32(p[kN]), A::int32(used_passes), A::alpha(), A::buffer(0), A::offset(0),
                         A::int64(p[kIncX]), A::buffer(y), A::offset(y), A::int64(p[kIncY])}}}};
    std::vector<A>& arguments = schedule.launches.front().arguments;
    if (has_terms) add_terms(p, arguments);
    if (p[kOperation] >= kRot)
      arguments.insert(arguments.end(), {A::beta(), A::buffer(z), A::offset(z), A::int64(p[kIncZ])});
    return schedule;
  }

  static std::vector<VectorShape> guesses(const Device& device, const Problem& /*p*/) { return {usual(device, 1)}; }
};

}  // namespace

const Solver& solver() {
  static const SolverOf<Stream> solver("stream");
  return solver;
}

}  // namespace hone::kernels::axpy
