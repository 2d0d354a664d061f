// The routine of elementwise.cl, and its solver.
#include "core/error.hpp"
#include "kernels/common/divisor.hpp"
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/gemm/epilogue.hpp"
#include "kernels/rows/row_routine.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::rows::elementwise {
namespace {

constexpr std::array<TensorRoutine::Role, 3> kRoles = {{{"x", "x"}, {"y", "y"}, {"out", "z", Operand::Access::write}}};

bool is_indexed(const Problem& p) { return p[kOperation] >= kGather; }
bool only_moves(const Problem& p) {
  return (p[kOperation] == kConvert || is_indexed(p)) && p[kTypeX] == kSameType && p[kTypeZ] == kSameType;
}

class Elementwise final : public RowRoutine {
 public:
  Elementwise()
      : RowRoutine("elementwise", "convert add multiply activate gate gather scatter",
                   {gemm::kActivationField,
                    {"table_rows", Field::Kind::option, "The rows to gather from or scatter to. Default: m"}},
                   kRoles) {}

  void normalize(Problem& p) const override {
    if (p[kOperation] != kActivate && p[kOperation] != kGate) p[kActivation] = gemm::kIdentity;
    if (is_indexed(p)) {
      require_integer_y(p);
      if (!within(p[kTableRows], 0, kMaxSize)) throw Error("the table has more than {} rows", kMaxSize);
    } else if (own_default(p, kTypeY) == kAbsent) {
      p[kTypeY] = kAbsent;
    } else {
      require_present(p, {kTypeY});
      require_real(p, {kTypeY});
    }
    RowRoutine::normalize(p);
    if (is_indexed(p) || is_empty(p)) return;
    join_axes(p);
    p[kTableRows] = p[kM];
    RowRoutine::normalize(p);
  }

  [[nodiscard]] PerAxis sizes_of(const Problem& p, size_t operand) const override {
    PerAxis sizes = shape_of(p);
    if (is_indexed(p) && operand == kY) sizes[0] = 1;
    if (is_indexed(p) && operand == (p[kOperation] == kGather ? kX : kZ)) sizes[1] = p[kTableRows];
    return sizes;
  }

  [[nodiscard]] std::vector<std::string_view> option_samples(Precision precision) const override {
    if (precision == Precision::f64) return {"op=convert n=4096 z_type=f16"};
    return {"op=gate n=4096 activation=silu",
            precision == Precision::f32 ? "op=add n=4096 y_type=f16" : "op=scatter n=128 x_type=f32 y_type=i64"};
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& /*scalars*/, const InputReader& input,
                                   double effort) const override {
    const std::array tensors = {tensor(p, kX), tensor(p, kY), tensor(p, kZ)};
    const Tensor shape = Tensor::packed(shape_of(p));
    Expectation expectation{{}, shape.count() <= effort};
    for (const int64_t number : spread(shape.rows(), expectation.complete ? shape.rows() : 6)) {
      PerAxis source = shape.row(number);
      PerAxis target = source;
      const auto index = is_indexed(p) ? static_cast<int64_t>(input(kY, tensors[kY].place(source)).real()) : 0;
      const bool is_outside = is_indexed(p) && !within(index, 0, p[kTableRows] - 1);
      if (is_outside && p[kOperation] == kScatter) continue;
      if (p[kOperation] == kGather) source[1] = index;
      if (p[kOperation] == kScatter) target[1] = index;
      for (const int64_t i : spread(p[kN], expectation.complete ? p[kN] : 96)) {
        source[0] = target[0] = i;
        const bool reads_y = !is_indexed(p) && p[kTypeY] != kAbsent;
        ExpectedValue value = is_outside ? ExpectedValue{.magnitude = HUGE_VAL}
                                         : combined(p, input(kX, tensors[kX].place(source)),
                                                    reads_y ? input(kY, tensors[kY].place(source)) : 1);
        value.index = tensors[kZ].place(target);
        expectation.values.push_back(value);
      }
    }
    std::ranges::sort(expectation.values, {}, &ExpectedValue::index);
    return expectation;
  }

  [[nodiscard]] bool conditions_inputs(const Problem& p) const override { return p[kOperation] == kScatter; }

  // The indices of a matrix differ, and the first lies outside the table.
  [[nodiscard]] Number conditioned(const Problem& p, size_t operand, int64_t index, Number random) const override {
    if (!is_indexed(p) || operand != kY) return random;
    const int64_t row = index / std::max<int64_t>(tensor(p, kY).strides[1], 1) % p[kM];
    return static_cast<double>(p[kTableRows] - row);
  }

 private:
  [[nodiscard]] int64_t own_default(const Problem& p, size_t field) const override {
    if (field == kTableRows) return std::max<int64_t>(p[kM], 0);
    if (field != kTypeY) return RowRoutine::own_default(p, field);
    if (is_indexed(p)) return kInt32Type;
    return p[kOperation] == kConvert || p[kOperation] == kActivate ? kAbsent : kSameType;
  }

  [[nodiscard]] bool works_in_place(const Problem& p) const override { return !is_indexed(p); }
  void fit_to_sizes(Problem& p) const override { p[kTableRows] = p[kM] + 2; }

  static ExpectedValue combined(const Problem& p, Number x, Number y) {
    if (p[kOperation] == kAdd) return {0, x + y, std::abs(x) + std::abs(y)};
    const ExpectedValue value = gemm::activated({0, x, std::abs(x)}, gemm::Activation{p[kActivation]}, Precision::f32);
    return {0, value.value * y, value.magnitude * std::abs(y)};
  }

  // The order of the axes makes no difference, so they follow the result's, and those that continue another join it.
  void join_axes(Problem& p) const {
    const std::array old = {tensor(p, kX), tensor(p, kY), tensor(p, kZ)};
    std::array<size_t, 4> order = {0, 1, 2, 3};
    std::ranges::stable_sort(order, {}, [&](size_t axis) { return std::abs(old[kZ].strides[axis]); });
    PerAxis sizes = {1, 1, 1, 1};
    std::array<PerAxis, 3> strides = {};
    size_t axes = 0;
    for (const size_t axis : order) {
      if (p[kN + axis] == 1) continue;
      const auto continues = [&](size_t operand) {
        return !type_of(p, operand) || old[operand].strides[axis] == strides[operand][axes - 1] * sizes[axes - 1];
      };
      if (axes > 0 && continues(kX) && continues(kY) && continues(kZ) && sizes[axes - 1] * p[kN + axis] <= kMaxSize) {
        sizes[axes - 1] *= p[kN + axis];
        continue;
      }
      for (const size_t operand : {kX, kY, kZ}) strides[operand][axes] = old[operand].strides[axis];
      sizes[axes++] = p[kN + axis];
    }
    std::ranges::copy(sizes, &p[kN]);
    for (const size_t operand : {kX, kY, kZ}) set_strides(p, operand, strides[operand]);
  }
};

struct Mapping : VectorShape {
  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p) const {
    if (!group_size_suits(device, group_size) || !power_of_two_up_to(steps, 4) || !within(passes, 1, kMaxPasses) ||
        routine().is_empty(p))
      return std::nullopt;
    const RowLayout layout(p, group_size, vector_of(device, p), steps);
    const int64_t chunks = ceil_div(p[kN], passes * steps * layout.lanes * layout.vector);
    const int64_t groups = chunks * ceil_div(layout.rows, layout.rows_in_group);
    if (groups > INT32_MAX) return std::nullopt;

    Settings macros =
        with_operation(routine(), p, macros_of(*this, {{"VECTOR", layout.vector}, {"ALIGNED", !device.is_cpu()}}));
    if (only_moves(p)) macros.set("RAW_BYTES", layout.vector * static_cast<int64_t>(element_bytes(p.precision)));
    using namespace sources;
    ProgramSource program =
        routine().program(p, arithmetic_of(p), macros, {common_activation, rows_rows, rows_elementwise});
    program.options += gemm::activation_option(gemm::Activation{p[kActivation]});
    std::vector<Argument> arguments = layout.arguments(p);
    arguments.insert(arguments.end(),
                     {divisor_argument(chunks), Argument::int32(passes), Argument::int32(p[kTableRows])});
    return Schedule{{{std::move(program), "elementwise", groups, group_size, routine().with_tensors(p, arguments)}}};
  }

  static std::vector<VectorShape> guesses(const Device& device, const Problem& /*p*/) { return {usual(device, 1)}; }

 private:
  static int64_t vector_of(const Device& device, const Problem& p) {
    if (!only_moves(p))
      return is_indexed(p) ? longest_vector(device, routine(), p, {kX, kZ})
                           : longest_vector(device, routine(), p, {kX, kY, kZ});
    const auto widest = static_cast<int64_t>(16 / element_bytes(p.precision));
    return p[kN] % widest == 0 && routine().are_aligned(p, {kX, kZ}, widest) ? widest : 1;
  }
};

}  // namespace

const TensorRoutine& routine() {
  static const Elementwise routine;
  return routine;
}

const Solver& solver() {
  static const SolverOf<Mapping> solver("stream");
  return solver;
}

}  // namespace hone::kernels::rows::elementwise
