#include "kernels/steps/family.hpp"

#include "kernels/common/reference.hpp"
#include "kernels/steps/steps.hpp"

namespace hone::kernels::steps {
namespace {

// Matrices are n x n, except that the right-hand sides and a batch's matrices have `columns` columns.
// `form` counts through the cases that a step's arguments tell apart.
enum Index : size_t { kStep, kN, kColumns, kForm };
enum Step : int64_t { kExpand, kMerge, kSubstitute, kGather, kScatter, kRepair, kWiden, kNarrow };

constexpr std::array<Field, 4> kStepFields = {
    {{"step", Field::Kind::label, {}, "expand merge substitute gather scatter repair widen narrow"},
     {"n", Field::Kind::size},
     {"columns", Field::Kind::size},
     {"form", Field::Kind::layout}}};
constexpr int64_t kForms = 12;
constexpr int64_t kOffset = 5;
constexpr int64_t kMatrices = 3;

struct Case {
  explicit Case(const Problem& p)
      : n(p[kN]),
        columns(p[kColumns]),
        ld(n + 3),
        lower(p[kForm] % 2 == 0),
        flag(p[kForm] / 2 % 2 == 1),
        mirror(static_cast<Mirror>(p[kForm] / 4 % 3)) {}

  int64_t n, columns, ld;
  bool lower;
  /// A unit diagonal; for merge, the second product; for repair, a triangle on the left.
  bool flag;
  Mirror mirror;

  [[nodiscard]] bool hermitian() const { return mirror == Mirror::hermitian; }
  [[nodiscard]] bool stores(int64_t i, int64_t j) const { return i == j || (i > j) == lower; }
  [[nodiscard]] Number on_diagonal(Number value) const { return hermitian() ? value.real() : value; }
  [[nodiscard]] bool is_spoilt(int64_t index) const { return index % ld < n && index % 3 == 0; }
  /// The batch's matrices lie in reverse order.
  [[nodiscard]] int64_t listed_offset(int64_t matrix) const { return (kMatrices - 1 - matrix) * (ld * columns + 1); }
};

void expect_expanded(const Case& c, const InputReader& input, Expecting& expecting) {
  for (int64_t at = 0; at < c.n * c.n; ++at) {
    const int64_t i = at % c.n;
    const int64_t j = at / c.n;
    expecting.start(j * c.ld + i);
    if (i == j) {
      expecting.add(c.flag ? 1 : c.on_diagonal(input(0, j * c.ld + i)));
    } else if (c.stores(i, j)) {
      expecting.add(input(0, j * c.ld + i));
    } else if (c.mirror != Mirror::none) {
      expecting.add(conjugate_if(c.hermitian(), input(0, i * c.ld + j)));
    }
  }
}

void expect_merged(const Case& c, Number beta, const InputReader& input, Expecting& expecting) {
  if (c.hermitian()) beta = beta.real();
  for (int64_t at = 0; at < c.n * c.n; ++at) {
    const int64_t i = at % c.n;
    const int64_t j = at / c.n;
    if (!c.stores(i, j)) continue;
    const auto add = [&](Number term) { expecting.add(i == j ? c.on_diagonal(term) : term); };
    expecting.start(j * c.ld + i);
    add(input(0, j * c.ld + i));
    if (c.flag) add(conjugate_if(c.hermitian(), input(0, i * c.ld + j)));
    if (beta != 0.0) add(beta * input(1, j * c.ld + i));
  }
}

void expect_solved(const Case& c, Number alpha, const InputReader& input, Expecting& expecting) {
  const auto t = [&](int64_t i, int64_t j) {
    return conjugate_if(c.hermitian(), input(0, c.lower ? j * c.ld + i : i * c.ld + j));
  };
  for (int64_t column = 0; column < c.columns; ++column) {
    std::vector<Number> x;
    for (int64_t i = 0; i < c.n; ++i) {
      const Number divisor = c.flag ? 1 : t(i, i);
      expecting.start(column * c.ld + i);
      expecting.add(alpha * input(1, column * c.ld + i) / divisor);
      for (int64_t j = 0; j < i; ++j) expecting.add(-t(i, j) * x[j] / divisor);
      x.push_back(expecting.latest());
    }
  }
}

void expect_moved(const Case& c, bool gathers, const InputReader& input, Expecting& expecting) {
  for (int64_t at = 0; at < kMatrices * c.n * c.columns; ++at) {
    const int64_t matrix = at / (c.n * c.columns);
    const auto listed = static_cast<int64_t>(input(0, matrix).real()) + at / c.n % c.columns * c.ld + at % c.n;
    expecting.start(gathers ? at : listed);
    expecting.add(gathers ? input(1, listed) : input(3, 2 * matrix) * input(2, at));
    if (!gathers) expecting.add(input(3, 2 * matrix + 1) * input(1, listed));
  }
}

// The product is square, and every third element of it was spoilt.
void expect_repaired(const Case& c, Number alpha, const InputReader& input, Expecting& expecting) {
  for (int64_t at = 0; at < c.n * c.n; ++at) {
    const int64_t i = at % c.n;
    const int64_t j = at / c.n;
    expecting.start(j * c.ld + i);
    if (!c.is_spoilt(j * c.ld + i)) {
      expecting.add(input(2, j * c.ld + i));
      continue;
    }
    for (int64_t p = 0; p < c.n; ++p) {
      if (!(c.flag ? c.stores(i, p) : c.stores(p, j))) continue;
      const Number factor = conjugate_if(c.hermitian(), input(0, c.flag ? p * c.ld + i : j * c.ld + p));
      expecting.add(alpha * factor * input(1, c.flag ? j * c.ld + p : p * c.ld + i));
    }
  }
}

// The narrow matrix lies by rows.
void expect_converted(const Case& c, bool widens, const InputReader& input, Expecting& expecting) {
  for (int64_t line = 0; line < c.n; ++line) {
    for (int64_t i = 0; i < c.n; ++i) {
      expecting.start(line * c.ld + i);
      expecting.add(input(widens ? 0 : 1, i * c.ld + line));
    }
  }
}

class StepRoutine final : public PackedRoutine {
 public:
  StepRoutine() : PackedRoutine("steps", kStepFields) {}

  // Only the 16-bit types are converted, and they are solved in f32.
  void normalize(Problem& p) const override {
    const bool is_narrow = sum_precision(p.precision) != p.precision;
    if (is_narrow ? p[kStep] == kSubstitute : p[kStep] >= kWiden) p[kStep] = kExpand;
  }

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    const Case c(p);
    const auto operand = [&](bool written, int64_t offset, int64_t extent) {
      return Operand{"a matrix", type_of(p.precision), written ? Operand::Access::write : Operand::Access::read, offset,
                     extent};
    };
    const int64_t square = c.ld * c.n;
    if (p[kStep] == kExpand) return {operand(false, kOffset, square), operand(true, 0, square)};
    if (p[kStep] == kMerge) return {operand(false, 0, square), operand(true, kOffset, square)};
    if (p[kStep] == kRepair)
      return {operand(false, 0, square),
              operand(false, 0, square),
              {"C", type_of(p.precision), Operand::Access::in_place, kOffset, square}};
    if (p[kStep] >= kWiden) {
      Operand wide = operand(p[kStep] == kWiden, 0, square);
      wide.type = type_of(sum_precision(p.precision));
      return {operand(p[kStep] == kNarrow, kOffset, square), wide};
    }
    if (p[kStep] == kSubstitute) {
      return {operand(false, kOffset, square),
              {"B", type_of(p.precision), Operand::Access::in_place, kOffset, c.ld * c.columns}};
    }
    std::vector<Operand> all = {{"the offsets", ElementType::i64, Operand::Access::read, kOffset, kMatrices},
                                operand(p[kStep] == kScatter, 0, c.listed_offset(-1)),
                                operand(p[kStep] == kGather, 0, kMatrices * c.n * c.columns)};
    if (p[kStep] == kScatter)
      all.push_back(Operand::input("the scalars", sum_precision(p.precision), 0, 2 * kMatrices));
    return all;
  }

  [[nodiscard]] double flops(const Problem& p) const override { return static_cast<double>(p[kN] * p[kN]); }
  [[nodiscard]] double bytes(const Problem& p) const override {
    return 2 * flops(p) * static_cast<double>(element_bytes(p.precision));
  }

  [[nodiscard]] bool conditions_inputs(const Problem& /*problem*/) const override { return true; }
  [[nodiscard]] Number conditioned(const Problem& p, size_t operand, int64_t index, Number random) const override {
    const Case c(p);
    if (p[kStep] == kRepair && operand == 2 && c.is_spoilt(index)) return HUGE_VAL;
    if (operand != 0 || p[kStep] < kSubstitute || p[kStep] > kScatter) return random;
    if (p[kStep] != kSubstitute) return static_cast<double>(c.listed_offset(index));
    return index % (c.ld + 1) == 0 ? 2.0 + random / 2.0 : random / static_cast<double>(c.n);
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    Expecting expecting(0, effort);
    switch (p[kStep]) {
      case kExpand: expect_expanded(Case(p), input, expecting); break;
      case kMerge: expect_merged(Case(p), scalars.beta, input, expecting); break;
      case kSubstitute: expect_solved(Case(p), scalars.alpha, input, expecting); break;
      case kRepair: expect_repaired(Case(p), scalars.alpha, input, expecting); break;
      case kWiden:
      case kNarrow: expect_converted(Case(p), p[kStep] == kWiden, input, expecting); break;
      default: expect_moved(Case(p), p[kStep] == kGather, input, expecting);
    }
    return std::move(expecting).finished();
  }

  // A device takes the largest of these systems that fits in its local memory.
  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    std::vector<Problem> problems;
    for (const int64_t n : {203, 61, 29, 13, 1}) {
      for (int64_t form = 0; form < kForms; ++form)
        problems.push_back({like.precision, {like[kStep], n, form % 3 == 0 ? 1 : 37, form}});
    }
    return problems;
  }
};

class StepSolver final : public Solver {
 public:
  [[nodiscard]] std::string_view name() const override { return "step"; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& p,
                                                 const Config& /*config*/) const override {
    const Steps steps(device, p.precision);
    const Case c(p);
    const Triangle triangle{c.n, c.ld, c.lower, c.mirror, c.flag};
    const Listed listed{c.n, c.columns, c.ld, kMatrices};
    switch (p[kStep]) {
      case kExpand: return Schedule{{steps.expand(triangle, c.ld)}};
      case kMerge: return Schedule{{steps.merge(triangle, c.ld, c.flag)}};
      case kGather: return Schedule{{steps.gather(listed)}};
      case kScatter: return Schedule{{steps.scatter(listed)}};
      case kRepair: return Schedule{{steps.repair({c.n, c.n, c.flag, c.lower, c.hermitian(), {1, c.ld}, c.ld, c.ld})}};
      case kWiden: return Schedule{{steps.widen({c.n, c.n, {c.ld, 1}}, c.ld)}};
      case kNarrow: return Schedule{{steps.narrow({c.n, c.n, {c.ld, 1}}, c.ld)}};
      default: break;
    }
    if (c.n > steps.block(c.columns)) return std::nullopt;
    const Strides strides = c.lower ? Strides{1, c.ld} : Strides{c.ld, 1};
    return Schedule{{steps.substitute({c.n, c.columns, strides, {1, c.ld}, c.hermitian(), c.flag})}};
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& /*device*/, const Problem& /*problem*/) const override {
    return {};
  }

  [[nodiscard]] std::vector<Config> guesses(const Device& /*device*/, const Problem& /*problem*/) const override {
    return {{std::string(name()), {}}};
  }
};

}  // namespace

const Family& family() {
  static const StepRoutine routine;
  static const StepSolver solver;
  static const Family family{routine.name(), 1, &routine, {&solver}};
  return family;
}

}  // namespace hone::kernels::steps
