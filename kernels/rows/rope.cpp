// The routine of rope.cl, and its solver.
#include "core/error.hpp"
#include "kernels/common/divisor.hpp"
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/rows/row_routine.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::rows::rope {
namespace {

constexpr std::array<TensorRoutine::Role, 10> kRoles = {
    {{"x", "x"},
     {"the positions", "y"},
     {"out", "z", Operand::Access::write},
     {"values_out", "w", Operand::Access::write},
     {"the divisors", "divisors", Operand::Access::read, false},
     {"the slots", "slots", Operand::Access::read, false},
     {"the queries", "queries", Operand::Access::read, false},
     {"queries_out", "queries_out", Operand::Access::write, false},
     {"the values", "values", Operand::Access::read, false},
     {"the values' slots", "value_slots", Operand::Access::read, false}}};

// One input with its result.
struct Part {
  size_t input, result;
  /// Among the written operands.
  size_t output;
  std::optional<size_t> slots;
  bool turns;
};
constexpr std::array<Part, 3> kParts = {{{kX, kZ, 0, kSlots, true},
                                         {kValues, kValuesOut, 1, kValueSlots, false},
                                         {kQueries, kQueriesOut, 2, std::nullopt, true}}};

/// The rows of all parts for one matrix.
int64_t heads_of(const Problem& p) { return p[kIsLayer] != 0 ? 2 * p[kM] + p[kQueryHeads] : p[kM]; }

bool has_slots(const Problem& p) { return p[kSlotsType] != kAbsent; }

class Rope final : public RowRoutine {
 public:
  Rope()
      : RowRoutine("rope", "neighbours halves",
                   {{"rotated", Field::Kind::option, "How much of each row turns. Default: n"},
                    switch_field("divisors", "Whether each pair's angle has a divisor"),
                    tensor_type_field("slots_type", "That of the places of the matrices in the result. Default: none"),
                    {"capacity", Field::Kind::option, "The matrices of a result with slots. Default: batch"},
                    switch_field("layer", "Whether it also turns queries and stores values"),
                    {"query_heads", Field::Kind::option, "The queries of a matrix in a layer. Default: m"}},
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
    if (p[kIsLayer] == 0) p[kQueryHeads] = own_default(p, kQueryHeads);
    if (p[kIsLayer] != 0 && (!has_slots(p) || p[kM] == 0)) throw Error("a layer needs keys and slots");
    if (!within(p[kQueryHeads], 0, kMaxSize) || Tensor{{1, heads_of(p), p[kBatch], p[kOuter]}, {}}.count() > kMaxSize)
      throw Error("there are more than {} rows", kMaxSize);
    RowRoutine::normalize(p);
  }

  [[nodiscard]] PerAxis sizes_of(const Problem& p, size_t operand) const override {
    if (operand == kDivisors) return {p[kRotated] / 2, 1, 1, 1};
    if (operand == kSlots || operand == kValueSlots) return {p[kBatch], 1, 1, 1};
    if (operand == kQueries || operand == kQueriesOut) return {p[kN], p[kQueryHeads], p[kBatch], p[kOuter]};
    return {operand == kY ? 1 : p[kN], p[kM], p[operand == kZ || operand == kValuesOut ? size_t{kCapacity} : kBatch],
            p[kOuter]};
  }

  [[nodiscard]] std::optional<ElementType> type_of(const Problem& p, size_t operand) const override {
    if (operand <= kZ) return RowRoutine::type_of(p, operand);
    if (operand == kDivisors) return p[kHasDivisors] != 0 ? std::optional(ElementType::f32) : std::nullopt;
    if (operand != kSlots && p[kIsLayer] == 0) return std::nullopt;
    if (operand == kSlots || operand == kValueSlots) return labelled_type(p, kSlotsType);
    return RowRoutine::type_of(p, operand == kValuesOut ? kZ : kX);
  }

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    std::vector<Operand> all = RowRoutine::operands(p);
    all[kQueriesOut].sharing = Operand::Sharing::same_elements;
    // Only the queries are read by the work-item that writes that place.
    for (const size_t other : {size_t{kX}, size_t{kValues}}) all[other].is_reordered |= p[kIsLayer] != 0;
    return all;
  }

  [[nodiscard]] std::vector<std::string_view> option_samples(Precision /*precision*/) const override {
    return {"op=halves n=128 y_type=i64 divisors=yes", "op=neighbours n=128 x_type=f32 slots_type=i64 layer=yes"};
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    Expectation expectation{{}, flops(p) <= effort};
    for (const Part& part : std::span(kParts).first(p[kIsLayer] != 0 ? kParts.size() : 1)) {
      const int64_t rows = tensor(p, part.input).rows();
      for (const int64_t number : spread(rows, expectation.complete ? rows : 6))
        expect_row(p, scalars, input, part, number, expectation.values);
    }
    std::ranges::sort(expectation.values, {},
                      [](const ExpectedValue& each) { return std::pair(each.output, each.index); });
    return expectation;
  }

  [[nodiscard]] bool conditions_inputs(const Problem& p) const override { return has_slots(p); }

  // A divisor near 0 would leave nothing to check. The slots differ, and the second lies outside the result.
  [[nodiscard]] Number conditioned(const Problem& p, size_t operand, int64_t index, Number random) const override {
    if (operand == kSlots) return static_cast<double>(index == 1 ? p[kCapacity] : p[kCapacity] - 1 - index);
    if (operand == kValueSlots) return static_cast<double>(index - 1);
    return operand == kDivisors ? random + 2.0 : random;
  }

 private:
  [[nodiscard]] int64_t own_default(const Problem& p, size_t field) const override {
    if (field == kRotated) return std::max<int64_t>(p[kN], 0);
    if (field == kCapacity) return std::max<int64_t>(p[kBatch], 0);
    if (field == kQueryHeads) return std::max<int64_t>(p[kM], 0);
    if (field == kSlotsType) return kAbsent;
    return field == kTypeY ? kInt32Type : RowRoutine::own_default(p, field);
  }

  [[nodiscard]] bool works_in_place(const Problem& p) const override { return !has_slots(p); }
  void fit_to_sizes(Problem& p) const override {
    p[kRotated] = p[kN] - (p[kBatch] > 1 ? 2 : 0);
    p[kQueryHeads] = p[kM] + 1;
    p[kCapacity] = p[kBatch] + (has_slots(p) ? 2 : 0);
  }

  void expect_row(const Problem& p, const Scalars& scalars, const InputReader& input, const Part& part, int64_t number,
                  std::vector<ExpectedValue>& values) const {
    const Tensor source = tensor(p, part.input);
    const Tensor target = tensor(p, part.result);
    const PerAxis row = source.row(number);
    const double position = input(kY, tensor(p, kY).place({0, part.input == kX ? row[1] : 0, row[2], row[3]})).real();
    const int64_t slot = has_slots(p) && part.slots ? static_cast<int64_t>(input(*part.slots, row[2]).real()) : row[2];
    if (!within(slot, 0, target.sizes[2] - 1)) return;
    const auto element = [&](int64_t i) { return input(part.input, source.place({i, row[1], row[2], row[3]})).real(); };
    for (int64_t pair = 0; pair < p[kN] / 2; ++pair) {
      const bool turns = part.turns && 2 * pair < p[kRotated];
      const bool is_split = turns && p[kOperation] == kHalves;
      const int64_t first = is_split ? pair : 2 * pair;
      const int64_t second = first + (is_split ? p[kRotated] / 2 : 1);
      const double angle = turns ? position * frequency(p, scalars, input, pair) : 0;
      const Number turned = Number(element(first), element(second)) * std::polar(1.0, angle);
      const double magnitude = std::abs(turned) * (1 + std::abs(angle));
      values.push_back({target.place({first, row[1], slot, row[3]}), turned.real(), magnitude, part.output});
      values.push_back({target.place({second, row[1], slot, row[3]}), turned.imag(), magnitude, part.output});
    }
  }

  static double frequency(const Problem& p, const Scalars& scalars, const InputReader& input, int64_t pair) {
    const double exponent = -scalars.beta.real() * static_cast<double>(2 * pair) / static_cast<double>(p[kRotated]);
    return scalars.alpha.real() * std::exp2(exponent) / (p[kHasDivisors] != 0 ? input(kDivisors, pair).real() : 1);
  }
};

struct Turning {
  int64_t group_size, steps;

  static constexpr std::array<Named<Turning>, 2> names() {
    return {{{"GROUP_SIZE", &Turning::group_size}, {"STEPS", &Turning::steps, Use::free}}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    using A = Argument;
    if (!group_size_suits(device, group_size) || !power_of_two_up_to(steps, 64) || routine().is_empty(p))
      return std::nullopt;
    const int64_t rows = heads_of(p) * p[kBatch] * p[kOuter];
    const int64_t items = p[kN] / 2 * ceil_div(rows, steps);
    if (items > Routine::kMaxSize) return std::nullopt;
    const Settings macros = with_operation(routine(), p, macros_of(*this, {{"VECTOR", 1}}));
    return Schedule{
        {{routine().program(p, arithmetic_of(p), macros, {sources::rows_rows, sources::rows_rope}), "rope",
          ceil_div(items, group_size), group_size,
          routine().with_tensors(p, {A::int32(rows), divisor_argument(heads_of(p)), divisor_argument(p[kBatch]),
                                     divisor_argument(p[kN] / 2), A::int32(steps), A::int32(p[kRotated]), A::alpha(),
                                     A::beta(), A::int32(p[kCapacity]), A::int32(p[kM])})}}};
  }

  static std::vector<Choices<Turning>> choices(const Device& device, const Problem& /*p*/) {
    return {{&Turning::group_size, group_sizes(device)}, {&Turning::steps, {1, 2, 4, 8, 16, 32}}};
  }

  static std::vector<Turning> guesses(const Device& device, const Problem& p) {
    // A few rows leave most of a GPU idle, so there each pair gets a work-item.
    const double flops = routine().flops(p);
    return {{.group_size = usual_group_size(device),
             .steps = device.is_cpu() || flops > 0x1p31 ? 32
                      : flops > 0x1p19                  ? 4
                                                        : 1}};
  }
};

}  // namespace

const TensorRoutine& routine() {
  static const Rope routine;
  return routine;
}

const Solver& solver() {
  static const SolverOf<Turning> solver("pairs");
  return solver;
}

}  // namespace hone::kernels::rows::rope
