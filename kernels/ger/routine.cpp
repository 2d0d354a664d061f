#include "kernels/common/reference.hpp"
#include "kernels/ger/family.hpp"

namespace hone::kernels::ger {
namespace {

constexpr std::array<Field, 9> kFields = {{operation_field("geru gerc gerv"), size_field("m", "The rows of A"),
                                           size_field("n", "The columns of A"), leading_dimension_field("lda"),
                                           increment_field("incx"), increment_field("incy"), offset_field("offset_x"),
                                           offset_field("offset_y"), offset_field("offset_a")}};

class RankOneUpdate final : public PackedRoutine {
 public:
  RankOneUpdate() : PackedRoutine("ger", kFields) {}

  void normalize(Problem& p) const override {
    check_layout(*this, p);
    require_increments(*this, p, {kIncX, kIncY});
    if (!is_complex(p.precision)) p = tuned_as(p);
  }

  [[nodiscard]] Problem tuned_as(const Problem& problem) const override {
    Problem p = problem;
    p[kOperation] = kPlain;
    return p;
  }

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    return {Operand::input("x", p.precision, p[kOffsetX], Footprint::vector(p[kM], p[kIncX])),
            Operand::input("y", p.precision, p[kOffsetY], Footprint::vector(p[kN], p[kIncY])),
            Operand::output("A", p.precision, p[kOffsetA], Footprint{p[kM], p[kN], p[kLda]})};
  }

  [[nodiscard]] double flops(const Problem& p) const override {
    return (is_complex(p.precision) ? 8 : 2) * static_cast<double>(p[kM] * p[kN]);
  }

  [[nodiscard]] double bytes(const Problem& p) const override {
    return static_cast<double>(element_bytes(p.precision)) * static_cast<double>(2 * p[kM] * p[kN] + p[kM] + p[kN]);
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    Expecting expecting(static_cast<double>(p[kM] * p[kN]), effort);
    const std::vector<int64_t> rows = expecting.indices(p[kM], 200);
    for (const int64_t j : expecting.indices(p[kN], 3)) {
      const Number y = conjugate_if(p[kOperation] == kConjugateY, input(1, Strided{p[kN], p[kIncY]}.place(j)));
      for (const int64_t i : rows) {
        const Number x = conjugate_if(p[kOperation] == kConjugateX, input(0, Strided{p[kM], p[kIncX]}.place(i)));
        expecting.start(j * p[kLda] + i);
        expecting.add(scalars.alpha * x * y);
        expecting.add(input(2, j * p[kLda] + i));
      }
    }
    return std::move(expecting).finished();
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    return with_labels_of(*this, like,
                          {"m=131 n=293 lda=136 offset_x=3 offset_y=5 offset_a=64",
                           "m=1099 n=21 lda=1101 incx=-2 incy=3 offset_x=3 offset_y=5 offset_a=65",
                           "m=7 n=7 lda=8 incx=3 incy=-1 offset_a=8"});
  }
};

}  // namespace

const Routine& routine() {
  static const RankOneUpdate routine;
  return routine;
}

}  // namespace hone::kernels::ger
