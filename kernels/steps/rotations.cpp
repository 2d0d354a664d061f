// Describes rotations.cl.
#include "kernels/common/options.hpp"
#include "kernels/sources.hpp"
#include "kernels/steps/step.hpp"

namespace hone::kernels::steps {
namespace {

using A = Argument;

class Rotation final : public Step {
 public:
  Rotation() : Step("step_rotation", kFields) {}

  [[nodiscard]] std::optional<Precision> precision_for(Precision wanted) const override {
    return wanted == Precision::f32 || wanted == Precision::f64 ? std::optional(wanted) : std::nullopt;
  }

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    std::vector<Operand> all(p[kModified] != 0 ? 5 : 4,
                             {"a number of the rotation", type_of(p.precision), Operand::Access::in_place, kOffset, 1});
    if (p[kModified] != 0) all.back().extent = 5;
    return all;
  }

  // The first number leads, and no weight needs scaling.
  [[nodiscard]] bool conditions_inputs(const Problem& /*problem*/) const override { return true; }
  [[nodiscard]] Number conditioned(const Problem& /*problem*/, size_t operand, int64_t /*index*/,
                                   Number random) const override {
    return random + (operand % 2 == 0 ? 6.0 : 2.0);
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& /*scalars*/, const InputReader& input,
                                   double effort) const override {
    Expecting expecting(0, effort);
    const auto put = [&](size_t output, int64_t index, Number value) {
      expecting.start(index, output);
      expecting.add(value);
    };
    const Number first = input(0, 0), second = input(1, 0);
    if (p[kModified] == 0) {
      const Number length = std::sqrt(first * first + second * second);
      for (size_t output = 0; const Number value : {length, second / length, first / length, second / length})
        put(output++, 0, value);
      return std::move(expecting).finished();
    }
    const Number x = input(2, 0), y = input(3, 0), growth = 1.0 + second * y * y / (first * x * x);
    for (size_t output = 0; const Number value : {first / growth, second / growth, x * growth, y, Number()})
      put(output++, 0, value);
    put(4, 2, -y / x);
    put(4, 3, second * y / (first * x));
    return std::move(expecting).finished();
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override { return {like}; }

 private:
  static constexpr size_t kModified = 0;
  static constexpr std::array<Field, 1> kFields = {operation_field("rotg rotmg")};

  [[nodiscard]] Launch launch(const Device& /*device*/, const Problem& p) const override {
    Launch launch{{{sources::common_types, sources::steps_rotations}, build_options(p.precision)},
                  p[kModified] != 0 ? "rotmg" : "rotg",
                  1,
                  1};
    for (int64_t i = 0; i < std::ssize(operands(p)); ++i)
      launch.arguments.insert(launch.arguments.end(), {A::buffer(i), A::offset(i)});
    return launch;
  }
};

}  // namespace

Posed rotation(bool modified) {
  static const Rotation step;
  return step.posed({modified});
}

}  // namespace hone::kernels::steps
