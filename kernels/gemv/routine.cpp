#include "kernels/common/reference.hpp"
#include "kernels/gemv/family.hpp"

namespace hone::kernels::gemv {
namespace {

constexpr std::array<Field, 9> kFields = {{transpose_field("transa", "N T C R"), size_field("m", "The rows of A"),
                                           size_field("n", "The columns of A"), leading_dimension_field("lda"),
                                           increment_field("incx"), increment_field("incy"), offset_field("offset_a"),
                                           offset_field("offset_x"), offset_field("offset_y")}};

class Gemv final : public PackedRoutine {
 public:
  Gemv() : PackedRoutine("gemv", kFields) {}

  void normalize(Problem& p) const override {
    check_layout(*this, p);
    require_increments(*this, p, {kIncX, kIncY});
    if (!is_complex(p.precision)) p = tuned_as(p);
  }

  [[nodiscard]] Problem tuned_as(const Problem& problem) const override {
    Problem p = problem;
    p[kTransA] = is_transposed(p) ? kTransposed : kAsIs;
    return p;
  }

  // By BLAS's rule, an empty matrix leaves y as it is, whatever beta.
  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    const Footprint matrix{p[kM], p[kN], p[kLda]};
    return {Operand::input("A", p.precision, p[kOffsetA], matrix),
            Operand::input("x", p.precision, p[kOffsetX], Footprint::vector(length_of_x(p), p[kIncX])),
            Operand::output("y", p.precision, p[kOffsetY],
                            Footprint::vector(matrix.extent() == 0 ? 0 : length_of_y(p), p[kIncY]))};
  }

  [[nodiscard]] double flops(const Problem& p) const override {
    return (is_complex(p.precision) ? 8 : 2) * static_cast<double>(p[kM] * p[kN]);
  }

  [[nodiscard]] std::optional<size_t> cold_operand(const Problem& /*problem*/) const override { return 0; }
  [[nodiscard]] double bytes(const Problem& p) const override {
    return static_cast<double>(element_bytes(p.precision)) * static_cast<double>(p[kM] * p[kN] + p[kM] + p[kN]);
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    const Strided x{length_of_x(p), p[kIncX]};
    const Strided y{length_of_y(p), p[kIncY]};
    Expecting expecting(static_cast<double>(p[kM] * p[kN]), effort);
    const double affordable = std::clamp(effort / static_cast<double>(x.length + 1), 3.0, 600.0);
    for (const int64_t i : expecting.indices(y.length, static_cast<int64_t>(affordable))) {
      expecting.start(y.place(i));
      for (int64_t j = 0; j < x.length; ++j) {
        const Number a = input(0, is_transposed(p) ? i * p[kLda] + j : j * p[kLda] + i);
        expecting.add(scalars.alpha * conjugate_if(p[kTransA] >= kConjugated, a) * input(1, x.place(j)));
      }
      if (scalars.beta != 0.0) expecting.add(scalars.beta * input(2, y.place(i)));
    }
    return std::move(expecting).finished();
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    return with_labels_of(
        *this, like,
        {"m=131 n=293 lda=136 offset_a=64 offset_x=72 offset_y=8",
         "m=131 n=77 lda=133 incx=-2 incy=3 offset_a=65 offset_x=3 offset_y=5",
         "m=2203 n=13 lda=2208 incy=-1 offset_a=8 offset_x=8 offset_y=1",
         "m=13 n=2203 lda=16 offset_a=8 offset_x=8 offset_y=1", "m=7 n=7 lda=9 offset_a=3 offset_x=3 offset_y=3"});
  }
};

}  // namespace

const Routine& routine() {
  static const Gemv routine;
  return routine;
}

}  // namespace hone::kernels::gemv
