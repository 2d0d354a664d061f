// The routine of rope.cl, and its solver.
#include "core/error.hpp"
#include "kernels/common/divisor.hpp"
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/rows/row_routine.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::rows::rope {
namespace {

constexpr std::array<TensorRoutine::Role, 5> kRoles = {{{"x", "x"},
                                                        {"the positions", "y"},
                                                        {"out", "z", Operand::Access::write},
                                                        {"the divisors", "divisors", Operand::Access::read, false},
                                                        {"the slots", "slots", Operand::Access::read, false}}};

bool has_slots(const Problem& p) { return p[kSlotsType] != kAbsent; }

class Rope final : public RowRoutine {
 public:
  Rope()
      : RowRoutine("rope", "neighbours halves",
                   {{"rotated", Field::Kind::option, "How much of each row turns. Default: n"},
                    switch_field("divisors", "Whether each pair's angle has a divisor"),
                    tensor_type_field("slots_type", "That of the places of the matrices in the result. Default: none"),
                    {"capacity", Field::Kind::option, "The matrices of a result with slots. Default: batch"}},
                   kRoles) {}

  void normalize(Problem& p) const override {
    if (p[kN] % 2 != 0) throw Error("a row has {} elements, which is odd", p[kN]);
    if (p[kRotated] % 2 != 0 || !within(p[kRotated], 0, p[kN]))
      throw Error("rotated is {}, not an even number up to {}", p[kRotated], p[kN]);
    require_integer_y(p);
    if (!has_slots(p)) p[kCapacity] = p[kBatch];
    if (has_slots(p) && p[kSlotsType] != kInt32Type && p[kSlotsType] != kInt64Type)
      throw Error("slots_type is not i32 or i64");
    if (!within(p[kCapacity], 0, kMaxSize)) throw Error("capacity is not from 0 to {}", kMaxSize);
    RowRoutine::normalize(p);
  }

  [[nodiscard]] PerAxis sizes_of(const Problem& p, size_t operand) const override {
    if (operand == kDivisors) return {p[kRotated] / 2, 1, 1, 1};
    if (operand == kSlots) return {p[kBatch], 1, 1, 1};
    return {operand == kY ? 1 : p[kN], p[kM], p[operand == kZ ? size_t{kCapacity} : kBatch], p[kOuter]};
  }

  [[nodiscard]] std::optional<ElementType> type_of(const Problem& p, size_t operand) const override {
    if (operand == kSlots) return labelled_type(p, kSlotsType);
    if (operand != kDivisors) return RowRoutine::type_of(p, operand);
    return p[kHasDivisors] != 0 ? std::optional(ElementType::f32) : std::nullopt;
  }

  [[nodiscard]] std::vector<std::string_view> option_samples(Precision /*precision*/) const override {
    return {"op=halves n=128 y_type=i64 divisors=yes", "op=neighbours n=128 x_type=f32 slots_type=i64"};
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    const std::array tensors = {tensor(p, kX), tensor(p, kY), tensor(p, kZ)};
    Expectation expectation{{}, flops(p) <= effort};
    for (const int64_t number : spread(tensors[kX].rows(), expectation.complete ? tensors[kX].rows() : 6)) {
      std::array places = {tensors[kX].row(number), tensors[kX].row(number)};
      const double position = input(kY, tensors[kY].place(places[0])).real();
      const int64_t slot = has_slots(p) ? static_cast<int64_t>(input(kSlots, places[0][2]).real()) : places[0][2];
      const auto result_at = [&](PerAxis place) {
        place[2] = slot;
        return tensors[kZ].place(place);
      };
      if (!within(slot, 0, p[kCapacity] - 1)) continue;
      for (int64_t pair = 0; pair < p[kN] / 2; ++pair) {
        const bool turns = 2 * pair < p[kRotated];
        const bool is_split = turns && p[kOperation] == kHalves;
        places[0][0] = is_split ? pair : 2 * pair;
        places[1][0] = places[0][0] + (is_split ? p[kRotated] / 2 : 1);
        const double angle = turns ? position * frequency(p, scalars, input, pair) : 0;
        const Number x(input(kX, tensors[kX].place(places[0])).real(), input(kX, tensors[kX].place(places[1])).real());
        const Number turned = x * std::polar(1.0, angle);
        const double magnitude = std::abs(x) * (1 + std::abs(angle));
        expectation.values.push_back({result_at(places[0]), turned.real(), magnitude});
        expectation.values.push_back({result_at(places[1]), turned.imag(), magnitude});
      }
    }
    std::ranges::sort(expectation.values, {}, &ExpectedValue::index);
    return expectation;
  }

  [[nodiscard]] bool conditions_inputs(const Problem& p) const override { return has_slots(p); }

  // A divisor near 0 would leave nothing to check. The slots differ, and the second lies outside the result.
  [[nodiscard]] Number conditioned(const Problem& p, size_t operand, int64_t index, Number random) const override {
    if (operand == kSlots) return static_cast<double>(index == 1 ? p[kCapacity] : p[kCapacity] - 1 - index);
    return operand == kDivisors ? random + 2.0 : random;
  }

 private:
  [[nodiscard]] int64_t own_default(const Problem& p, size_t field) const override {
    if (field == kRotated) return std::max<int64_t>(p[kN], 0);
    if (field == kCapacity) return std::max<int64_t>(p[kBatch], 0);
    if (field == kSlotsType) return kAbsent;
    return field == kTypeY ? kInt32Type : RowRoutine::own_default(p, field);
  }

  [[nodiscard]] bool works_in_place(const Problem& p) const override { return !has_slots(p); }
  void fit_to_sizes(Problem& p) const override {
    p[kRotated] = p[kN] - (p[kBatch] > 1 ? 2 : 0);
    p[kCapacity] = p[kBatch] + (has_slots(p) ? 2 : 0);
  }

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
                                                 A::alpha(), A::beta(), A::int32(p[kCapacity])})}}};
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
