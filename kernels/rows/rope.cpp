// The routine of rope.cl, and its solver.
#include "core/error.hpp"
#include "kernels/common/divisor.hpp"
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/rows/row_routine.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::rows::rope {
namespace {

constexpr std::array<TensorRoutine::Role, 4> kRoles = {{{"x", "x"},
                                                        {"the positions", "y"},
                                                        {"out", "z", Operand::Access::write},
                                                        {"the divisors", "divisors", Operand::Access::read, false}}};

class Rope final : public RowRoutine {
 public:
  Rope()
      : RowRoutine("rope", "neighbours halves",
                   {{"rotated", Field::Kind::option, "How much of each row turns. Default: n"},
                    switch_field("divisors", "Whether each pair's angle has a divisor")},
                   kRoles) {}

  void normalize(Problem& p) const override {
    if (p[kN] % 2 != 0) throw Error("a row has {} elements, which is odd", p[kN]);
    if (p[kRotated] % 2 != 0 || !within(p[kRotated], 0, p[kN]))
      throw Error("rotated is {}, not an even number up to {}", p[kRotated], p[kN]);
    require_integer_y(p);
    RowRoutine::normalize(p);
  }

  [[nodiscard]] PerAxis sizes_of(const Problem& p, size_t operand) const override {
    if (operand == kDivisors) return {p[kRotated] / 2, 1, 1, 1};
    return {operand == kY ? 1 : p[kN], p[kM], p[kBatch], p[kOuter]};
  }

  [[nodiscard]] std::optional<ElementType> type_of(const Problem& p, size_t operand) const override {
    if (operand != kDivisors) return RowRoutine::type_of(p, operand);
    return p[kHasDivisors] != 0 ? std::optional(ElementType::f32) : std::nullopt;
  }

  [[nodiscard]] std::vector<std::string_view> option_samples(Precision /*precision*/) const override {
    return {"op=halves n=128 y_type=i64 divisors=yes"};
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    const std::array tensors = {tensor(p, kX), tensor(p, kY), tensor(p, kZ)};
    Expectation expectation{{}, flops(p) <= effort};
    for (const int64_t number : spread(tensors[kX].rows(), expectation.complete ? tensors[kX].rows() : 6)) {
      std::array places = {tensors[kX].row(number), tensors[kX].row(number)};
      const double position = input(kY, tensors[kY].place(places[0])).real();
      for (int64_t pair = 0; pair < p[kN] / 2; ++pair) {
        const bool turns = 2 * pair < p[kRotated];
        const bool is_split = turns && p[kOperation] == kHalves;
        places[0][0] = is_split ? pair : 2 * pair;
        places[1][0] = places[0][0] + (is_split ? p[kRotated] / 2 : 1);
        const double angle = turns ? position * frequency(p, scalars, input, pair) : 0;
        const Number x(input(kX, tensors[kX].place(places[0])).real(), input(kX, tensors[kX].place(places[1])).real());
        const Number turned = x * std::polar(1.0, angle);
        const double magnitude = std::abs(x) * (1 + std::abs(angle));
        expectation.values.push_back({tensors[kZ].place(places[0]), turned.real(), magnitude});
        expectation.values.push_back({tensors[kZ].place(places[1]), turned.imag(), magnitude});
      }
    }
    std::ranges::sort(expectation.values, {}, &ExpectedValue::index);
    return expectation;
  }

  // A divisor near 0 would leave nothing to check.
  [[nodiscard]] Number conditioned(const Problem& /*p*/, size_t operand, int64_t /*index*/,
                                   Number random) const override {
    return operand == kDivisors ? random + 2.0 : random;
  }

 private:
  [[nodiscard]] int64_t own_default(const Problem& p, size_t field) const override {
    if (field == kRotated) return std::max<int64_t>(p[kN], 0);
    return field == kTypeY ? kInt32Type : RowRoutine::own_default(p, field);
  }

  void fit_to_sizes(Problem& p) const override { p[kRotated] = p[kN] - (p[kBatch] > 1 ? 2 : 0); }

  static double frequency(const Problem& p, const Scalars& scalars, const InputReader& input, int64_t pair) {
    const double exponent = -scalars.beta.real() * static_cast<double>(2 * pair) / static_cast<double>(p[kRotated]);
    return scalars.alpha.real() * std::exp2(exponent) / (p[kHasDivisors] != 0 ? input(kDivisors, pair).real() : 1);
  }
};

class Turning final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "pairs"; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& config) const override {
    using A = Argument;
    const int64_t group_size = config["GROUP_SIZE"];
    const int64_t steps = config["STEPS"];
    if (!group_size_suits(device, group_size) || !power_of_two_up_to(steps, 64) || routine().is_empty(p))
      return std::nullopt;
    const int64_t rows = p[kM] * p[kBatch] * p[kOuter];
    const int64_t items = p[kN] / 2 * ceil_div(rows, steps);
    if (items > Routine::kMaxSize) return std::nullopt;
    const Settings macros = with_operation(routine(), p, {{"GROUP_SIZE", group_size}, {"RUN", 1}});
    return Schedule{{{routine().program(p, arithmetic_of(p), macros, {sources::rows_rows, sources::rows_rope}), "rope",
                      ceil_div(items, group_size), group_size,
                      routine().with_tensors(p, {A::int32(rows), divisor_argument(p[kM]), divisor_argument(p[kBatch]),
                                                 divisor_argument(p[kN] / 2), A::int32(steps), A::int32(p[kRotated]),
                                                 A::alpha(), A::beta()})}}};
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& device, const Problem& /*p*/) const override {
    return {group_size_parameter(device), {"STEPS", {1, 2, 4, 8, 16, 32}, false}};
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& device, const Problem& p) const override {
    // A few rows leave most of a GPU idle, so there each pair gets a work-item.
    const int64_t steps = device.is_cpu() || routine().flops(p) > 0x1p31 ? 32 : routine().flops(p) > 0x1p19 ? 4 : 1;
    return {{std::string(name()), {{"GROUP_SIZE", usual_group_size(device)}, {"STEPS", steps}}}};
  }
};

}  // namespace

const TensorRoutine& routine() {
  static const Rope routine;
  return routine;
}

const Solver& solver() {
  static const Turning solver;
  return solver;
}

}  // namespace hone::kernels::rows::rope
