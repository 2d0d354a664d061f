#include "kernels/axpy/family.hpp"
#include "kernels/common/reference.hpp"

namespace hone::kernels::axpy {
namespace {

constexpr Field term_field(std::string_view name, std::string_view help) {
  return {.name = name, .kind = Field::Kind::option, .help = help, .labels = "none element real"};
}

constexpr std::array<Field, 12> kFields = {{operation_field("axpy scal copy swap rot rotm had axpby"),
                                            term_field("alpha_times", "The number in a buffer that multiplies alpha"),
                                            term_field("alpha_over", "The number in a buffer that divides alpha"),
                                            term_field("beta_times", "The number in a buffer that multiplies beta"),
                                            term_field("beta_over", "The number in a buffer that divides beta"),
                                            size_field("n", "The length of the vectors"), increment_field("incx"),
                                            increment_field("incy"), offset_field("offset_x"), offset_field("offset_y"),
                                            increment_field("incz"), offset_field("offset_z")}};
constexpr int64_t kRotmNumbers = 5;

Scalars with_terms(const Problem& p, Scalars scalars, const InputReader& input) {
  size_t operand = vector_count(p);
  for (const Index term : kTerms) {
    if (p[term] == kAbsent) continue;
    Number& scalar = term <= kAlphaOver ? scalars.alpha : scalars.beta;
    const Number value = input(operand++, 0);
    scalar = term == kAlphaTimes || term == kBetaTimes ? scalar * value : scalar / value;
  }
  return scalars;
}

// By rows.
std::array<Number, 4> rotation_of(const Problem& p, const Scalars& scalars, const InputReader& input) {
  if (p[kOperation] == kSwap) return {0, 1, 1, 0};
  if (p[kOperation] == kRot)
    return {scalars.alpha.real(), scalars.beta.real(), -scalars.beta.real(), scalars.alpha.real()};
  const double flag = input(2, 0).real();
  if (flag == -2) return {1, 0, 0, 1};
  return {flag == 0 ? 1 : input(2, 1), flag > 0 ? 1 : input(2, 3), flag > 0 ? -1 : input(2, 2),
          flag == 0 ? 1 : input(2, 4)};
}

std::vector<Operand> vectors_of(const Problem& p) {
  const auto written = [&](std::string_view name, Index offset, Index increment) {
    Operand vector = Operand::output(name, p.precision, p[offset], Footprint::vector(p[kN], p[increment]));
    vector.sharing = Operand::Sharing::same_elements;
    return vector;
  };
  Operand x = written("x", kOffsetX, kIncX);
  if (p[kOperation] == kScal) return {x};
  if (!writes_x(p)) x.access = Operand::Access::read;
  Operand y = written("y", kOffsetY, kIncY);
  if (!has_z(p)) return {x, y};
  if (p[kOperation] == kRotm) return {x, y, Operand::input("the rotation", p.precision, p[kOffsetZ], kRotmNumbers)};
  y.access = Operand::Access::read;
  return {x, y, written("z", kOffsetZ, kIncZ)};
}

class VectorUpdate final : public PackedRoutine {
 public:
  VectorUpdate() : PackedRoutine("axpy", kFields) {}

  void normalize(Problem& p) const override {
    if (p[kOperation] == kScal) {
      p[kIncY] = p[kIncX];
      p[kOffsetY] = p[kOffsetX];
    }
    if (p[kOperation] == kRotm && is_complex(p.precision)) p[kOperation] = kRot;
    if (p[kOperation] != kHad) p[kIncZ] = 1;
    if (!has_z(p)) p[kOffsetZ] = 0;
    for (const Index term : kTerms) {
      if (p[term] == kReal && !is_complex(p.precision)) p[term] = kElement;
    }
    check_layout(*this, p);
    // Several work-items would write one element.
    if (p[kN] > 1) require_increments(*this, p, {writes_x(p) ? kIncX : kIncZ, p[kOperation] == kHad ? kIncZ : kIncY});
  }

  [[nodiscard]] Problem tuned_as(const Problem& problem) const override {
    Problem p = without_options(problem);
    p[kOperation] = kAxpy;
    p[kIncZ] = 1;
    p[kOffsetZ] = 0;
    return p;
  }

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    std::vector<Operand> all = vectors_of(p);
    for (const Index term : kTerms) {
      const Precision type = p[term] == kReal ? real_precision(p.precision) : p.precision;
      if (p[term] != kAbsent) all.push_back(Operand::input(term <= kAlphaOver ? "alpha" : "beta", type, 0, 1));
    }
    return all;
  }

  [[nodiscard]] double flops(const Problem& p) const override {
    constexpr std::array<double, 8> each = {2, 1, 1, 1, 6, 6, 4, 3};
    return each.at(p[kOperation]) * (is_complex(p.precision) ? 4 : 1) * static_cast<double>(p[kN]);
  }

  [[nodiscard]] double bytes(const Problem& p) const override {
    constexpr std::array<size_t, 8> transfers = {3, 2, 2, 4, 4, 4, 4, 3};
    return static_cast<double>(transfers.at(p[kOperation]) * element_bytes(p.precision) * p[kN]);
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& given, const InputReader& input,
                                   double effort) const override {
    const Scalars scalars = with_terms(p, given, input);
    const Strided x{p[kN], p[kIncX]};
    const Strided y{p[kN], p[kIncY]};
    Expecting expecting(static_cast<double>(p[kN]), effort);
    for (const int64_t i : expecting.indices(p[kN], 600)) {
      if (writes_x(p)) {
        const std::array<Number, 4> rotation = rotation_of(p, scalars, input);
        for (const size_t output : {0, 1}) {
          expecting.start((output == 0 ? x : y).place(i), output);
          expecting.add(rotation.at(2 * output) * input(0, x.place(i)));
          expecting.add(rotation.at(2 * output + 1) * input(1, y.place(i)));
        }
      } else if (p[kOperation] == kHad) {
        const int64_t place = Strided{p[kN], p[kIncZ]}.place(i);
        expecting.start(place);
        expecting.add(scalars.alpha * input(0, x.place(i)) * input(1, y.place(i)));
        if (scalars.beta != 0.0) expecting.add(scalars.beta * input(2, place));
      } else {
        expecting.start(y.place(i));
        expecting.add((p[kOperation] == kCopy ? 1.0 : scalars.alpha) * input(0, x.place(i)));
        if (p[kOperation] == kAxpy) expecting.add(input(1, y.place(i)));
        if (p[kOperation] == kAxpby && scalars.beta != 0.0) expecting.add(scalars.beta * input(1, y.place(i)));
      }
    }
    return std::move(expecting).finished();
  }

  [[nodiscard]] bool conditions_inputs(const Problem& p) const override { return p != without_options(p); }
  // A divisor stays away from 0.
  [[nodiscard]] Number conditioned(const Problem& p, size_t operand, int64_t /*index*/, Number random) const override {
    return std::cmp_less(operand, vector_count(p)) ? random : 1.5 + random / 4.0;
  }

  [[nodiscard]] std::vector<std::string_view> option_samples(Precision /*precision*/) const override {
    return {"op=axpby n=9001 alpha_times=element alpha_over=real beta_times=real beta_over=element"};
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    return with_labels_of(
        *this, like,
        {"n=37003 offset_x=64 offset_y=72 offset_z=8", "n=9001 offset_x=65 offset_y=67 offset_z=3",
         "n=1003 incx=-3 incy=2 offset_x=5 offset_y=7 incz=-2 offset_z=1", "n=7 offset_x=8 offset_y=8 offset_z=8"});
  }
};

}  // namespace

const Routine& routine() {
  static const VectorUpdate routine;
  return routine;
}

}  // namespace hone::kernels::axpy
