#include "kernels/common/reference.hpp"
#include "kernels/dot/family.hpp"

namespace hone::kernels::dot {
namespace {

constexpr std::array<Field, 7> kFields = {{operation_field("dot dotc nrm2 asum iamax iamin imax imin sum"),
                                           size_field("n", "The length of the vectors"), increment_field("incx"),
                                           increment_field("incy"), offset_field("offset_x"), offset_field("offset_y"),
                                           offset_field("offset_result")}};
constexpr double kLargestHalf = 65504;

bool has_y(const Problem& p) { return p[kOperation] <= kDotc; }

double size_of(Number value) { return std::abs(value.real()) + std::abs(value.imag()); }

// What a search for an index takes the largest of. Complex numbers have only their sizes to compare.
double merit_of(const Problem& p, Number value) {
  const double measure = p[kOperation] <= kIamin || is_complex(p.precision) ? size_of(value) : value.real();
  return p[kOperation] == kIamin || p[kOperation] == kImin ? -measure : measure;
}

ExpectedValue reduced(const Problem& p, const InputReader& input) {
  ExpectedValue result;
  // Millions of terms would round away more than a kernel in f64 may.
  std::complex<long double> sum;
  double largest = -HUGE_VAL;
  for (int64_t i = 0; i < p[kN]; ++i) {
    const Number x = input(0, Strided{p[kN], p[kIncX]}.place(i));
    if (finds_index(p)) {
      if (merit_of(p, x) > largest) {
        result.value = static_cast<double>(i);
        largest = merit_of(p, x);
      }
      continue;
    }
    const Number term = has_y(p) ? conjugate_if(p[kOperation] == kDotc, x) * input(1, Strided{p[kN], p[kIncY]}.place(i))
                                 : Number(p[kOperation] == kNrm2  ? std::norm(x)
                                          : p[kOperation] == kSum ? x.real() + x.imag()
                                                                  : size_of(x));
    sum += term;
    result.magnitude += size_of(p[kOperation] == kSum ? x : term);
  }
  if (!finds_index(p)) result.value = Number(sum);
  if (p[kOperation] == kNrm2) result.value = result.magnitude = std::sqrt(result.value.real());
  return result;
}

class Reduction final : public PackedRoutine {
 public:
  Reduction() : PackedRoutine("dot", kFields) {}

  void normalize(Problem& p) const override {
    if (p[kOperation] == kDotc && !is_complex(p.precision)) p[kOperation] = kDot;
    if (!has_y(p)) {
      p[kIncY] = 1;
      p[kOffsetY] = 0;
    }
    check_layout(*this, p);
  }

  [[nodiscard]] Problem tuned_as(const Problem& problem) const override {
    Problem p = problem;
    p[kOperation] = has_y(p) ? kDot : kNrm2;
    return p;
  }

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    const Operand x = Operand::input("x", p.precision, p[kOffsetX], Footprint::vector(p[kN], p[kIncX]));
    Operand result = Operand::output("the result", p.precision, p[kOffsetResult], 1);
    result.sharing = Operand::Sharing::anything;
    if (has_y(p)) return {x, Operand::input("y", p.precision, p[kOffsetY], Footprint::vector(p[kN], p[kIncY])), result};
    result.type = finds_index(p) ? ElementType::u32 : type_of(real_precision(p.precision));
    return {x, result};
  }

  [[nodiscard]] double flops(const Problem& p) const override {
    return (is_complex(p.precision) ? has_y(p) ? 8 : 4 : 2) * static_cast<double>(p[kN]);
  }

  [[nodiscard]] double bytes(const Problem& p) const override {
    return (has_y(p) ? 2 : 1) * static_cast<double>(element_bytes(p.precision) * p[kN]);
  }

  // One value cannot be sampled, so that of a long vector is left unchecked.
  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& /*scalars*/, const InputReader& input,
                                   double effort) const override {
    if (static_cast<double>(p[kN]) > 4 * effort) return {};
    const ExpectedValue result = reduced(p, input);
    if (p.precision == Precision::f16 && p[kOperation] == kAsum && result.magnitude > kLargestHalf) return {};
    return {{result}, true};
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    return with_labels_of(
        *this, like,
        {"n=70003 offset_x=64 offset_y=72 offset_result=3", "n=9001 offset_x=65 offset_y=67",
         "n=1003 incx=3 incy=-2 offset_x=5 offset_y=7 offset_result=9", "n=7 offset_x=8 offset_y=8 offset_result=1"});
  }
};

}  // namespace

const Routine& routine() {
  static const Reduction routine;
  return routine;
}

}  // namespace hone::kernels::dot
