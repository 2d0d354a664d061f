// The routine of norm.cl, and its solver.
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/rows/row_routine.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::rows::norm {
namespace {

constexpr std::array<TensorRoutine::Role, 6> kRoles = {{{"x", "x"},
                                                        {"the addend", "y"},
                                                        {"out", "z", Operand::Access::write},
                                                        {"the sum", "sum", Operand::Access::write},
                                                        {"the weights", "weights", Operand::Access::read, false},
                                                        {"the bias", "bias", Operand::Access::read, false}}};

// Each with the magnitude that bounds its error.
void normalize_row(Operation operation, double epsilon, std::vector<ExpectedValue>& row) {
  const auto length = static_cast<double>(row.size());
  double centre = operation == kSoftmax ? -HUGE_VAL : 0;
  double largest_magnitude = 0;
  for (const ExpectedValue& each : row) {
    if (operation == kSoftmax) centre = std::max(centre, each.value.real());
    if (operation == kLayer) centre += each.value.real() / length;
    largest_magnitude = std::max(largest_magnitude, each.magnitude);
  }
  double total = 0;
  for (ExpectedValue& each : row) {
    each.value = operation == kSoftmax ? std::exp(each.value.real() - centre) : each.value.real() - centre;
    total += operation == kSoftmax ? each.value.real() : std::norm(each.value);
  }
  const double factor = 1 / (operation == kSoftmax ? total : std::sqrt(total / length + epsilon));
  for (ExpectedValue& each : row) {
    each.value *= factor;
    each.magnitude = operation == kSoftmax ? each.value.real() * (2 + 2 * largest_magnitude)
                                           : (1 + std::abs(each.value)) * factor * largest_magnitude;
  }
}

class Norm final : public RowRoutine {
 public:
  Norm()
      : RowRoutine("norm", "softmax rms layer",
                   {tensor_type_field("sum_type", "The type in which x + y is stored too"),
                    tensor_type_field("weights_type", "The type of a norm's weights"),
                    tensor_type_field("bias_type", "The type of a norm's bias")},
                   kRoles) {}

  void normalize(Problem& p) const override {
    require_real(p, {kTypeY, kSumType, kWeightsType, kBiasType});
    RowRoutine::normalize(p);
  }

  [[nodiscard]] PerAxis sizes_of(const Problem& p, size_t operand) const override {
    return operand < kWeights ? shape_of(p) : PerAxis{p[kN], 1, 1, 1};
  }

  [[nodiscard]] std::vector<std::string_view> option_samples(Precision /*precision*/) const override {
    return {"op=softmax n=1024 y_type=f16",
            "op=layer n=4096 y_type=same sum_type=same weights_type=f32 bias_type=same"};
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    std::vector<Tensor> tensors;
    for (size_t operand = 0; operand < kRoles.size(); ++operand) tensors.push_back(tensor(p, operand));
    const auto read = [&](size_t operand, const PerAxis& index, double otherwise) {
      return type_of(p, operand) ? input(operand, tensors[operand].place(index)).real() : otherwise;
    };
    Expectation expectation{{}, flops(p) <= effort};
    for (const int64_t number : spread(tensors[kX].rows(), expectation.complete ? tensors[kX].rows() : 6)) {
      std::vector<ExpectedValue> row;
      for (PerAxis index = tensors[kX].row(number); index[0] < p[kN]; ++index[0]) {
        const double x = scalars.alpha.real() * read(kX, index, 0);
        const double y = read(kY, index, 0);
        row.push_back({tensors[kZ].place(index), x + y, std::abs(x) + std::abs(y)});
        if (type_of(p, kSum))
          expectation.values.push_back({tensors[kSum].place(index), x + y, row.back().magnitude, 1});
      }
      normalize_row(Operation{p[kOperation]}, scalars.beta.real(), row);
      for (int64_t i = 0; i < p[kN]; ++i) {
        const double weight = read(kWeights, {i}, 1);
        const double bias = read(kBias, {i}, 0);
        expectation.values.push_back(
            {row[i].index, row[i].value * weight + bias, row[i].magnitude * std::abs(weight) + std::abs(bias)});
      }
    }
    std::ranges::sort(expectation.values, {},
                      [](const ExpectedValue& each) { return std::pair(each.output, each.index); });
    return expectation;
  }

 private:
  [[nodiscard]] int64_t own_default(const Problem& p, size_t field) const override {
    return field == kTypeY || field >= kSumType ? kAbsent : RowRoutine::own_default(p, field);
  }
};

struct Reducing {
  int64_t group_size, steps, vectors;

  static constexpr std::array<Named<Reducing>, 3> names() {
    return {
        {{"GROUP_SIZE", &Reducing::group_size}, {"STEPS", &Reducing::steps}, {"RUNS", &Reducing::vectors, Use::free}}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    if (!group_size_suits(device, group_size) || 8 * group_size > device.local_bytes || !power_of_two_up_to(steps, 4) ||
        !power_of_two_up_to(vectors, 64) || routine().is_empty(p))
      return std::nullopt;
    const RowLayout layout(p, group_size, longest_vector(device, routine(), p, {kX, kY, kZ, kSum}), vectors);
    const Settings macros = macros_of(*this, {{"VECTOR", layout.vector}, {"ALIGNED", !device.is_cpu()}});
    std::vector<Argument> arguments = layout.arguments(p);
    arguments.insert(arguments.end(), {Argument::alpha(), Argument::beta()});
    return Schedule{
        {{routine().program(p, arithmetic_of(p), with_operation(routine(), p, macros),
                            {sources::rows_rows, sources::rows_norm}),
          "norm", ceil_div(layout.rows, layout.rows_in_group), group_size, routine().with_tensors(p, arguments)}}};
  }

  static std::vector<Choices<Reducing>> choices(const Device& device, const Problem& /*p*/) {
    return {{&Reducing::group_size, group_sizes(device)},
            {&Reducing::steps, {1, 2, 4}},
            {&Reducing::vectors, up_to(device.is_cpu() ? 1 : 16, {1, 2, 4, 8, 16})}};
  }

  static std::vector<Reducing> guesses(const Device& device, const Problem& /*p*/) {
    return {
        {.group_size = usual_group_size(device), .steps = device.is_cpu() ? 1 : 2, .vectors = device.is_cpu() ? 1 : 4}};
  }
};

}  // namespace

const TensorRoutine& routine() {
  static const Norm routine;
  return routine;
}

const Solver& solver() {
  static const SolverOf<Reducing> solver("lanes");
  return solver;
}

}  // namespace hone::kernels::rows::norm
