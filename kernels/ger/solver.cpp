// Describes ger.cl.
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/ger/family.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::ger {
namespace {

class Stream final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "stream"; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    using A = Argument;
    const Streaming s(device, p.precision, config, true, p[kOffsetA] | p[kLda]);
    const int64_t groups = s.panels(p[kM], p[kN]);
    if (groups == 0) return std::nullopt;
    return Schedule{
        {{s.program(sources::ger_ger, with_operation(routine(), p, {{"LANES", s.lanes}})),
          "ger",
          groups,
          s.group_size,
          {A::int32(p[kM]), A::int32(p[kN]), A::alpha(), A::buffer(0), A::offset(0), A::int64(p[kIncX]), A::buffer(1),
           A::offset(1), A::int64(p[kIncY]), A::buffer(2), A::offset(2), A::int64(p[kLda])}}}};
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& /*problem*/) const override {
    return panel_parameters(device);
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& /*problem*/) const override {
    return {panel_guess(device, name())};
  }
};

}  // namespace

const Solver& solver() {
  static const Stream solver;
  return solver;
}

}  // namespace hone::kernels::ger
