#include "kernels/common/reference.hpp"
#include "kernels/omatcopy/family.hpp"

namespace hone::kernels::omatcopy {
namespace {

constexpr std::array<Field, 7> kFields = {{transpose_field("transa"), size_field("m", "The rows of A"),
                                           size_field("n", "The columns of A"), leading_dimension_field("lda"),
                                           leading_dimension_field("ldb"), offset_field("offset_a"),
                                           offset_field("offset_b")}};

int64_t rows_of_b(const Problem& p) { return p[p[kTransA] == kAsIs ? kM : kN]; }
int64_t columns_of_b(const Problem& p) { return p[p[kTransA] == kAsIs ? kN : kM]; }

class MatrixCopy final : public PackedRoutine {
 public:
  MatrixCopy() : PackedRoutine("omatcopy", kFields) {}

  [[nodiscard]] int64_t default_value(const Problem& p, size_t field) const override {
    return field == kLdb ? std::max<int64_t>(1, rows_of_b(p)) : PackedRoutine::default_value(p, field);
  }

  void normalize(Problem& p) const override {
    check_layout(*this, p);
    if (!is_complex(p.precision)) p = tuned_as(p);
  }

  [[nodiscard]] Problem tuned_as(const Problem& problem) const override {
    Problem p = problem;
    p[kTransA] = std::min<int64_t>(p[kTransA], kTransposed);
    return p;
  }

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    Operand b = Operand::output("B", p.precision, p[kOffsetB], Footprint{rows_of_b(p), columns_of_b(p), p[kLdb]});
    if (p[kTransA] == kAsIs) b.sharing = Operand::Sharing::same_elements;
    return {Operand::input("A", p.precision, p[kOffsetA], Footprint{p[kM], p[kN], p[kLda]}), b};
  }

  [[nodiscard]] double flops(const Problem& p) const override {
    return (is_complex(p.precision) ? 6 : 1) * static_cast<double>(p[kM] * p[kN]);
  }

  [[nodiscard]] double bytes(const Problem& p) const override {
    return 2 * static_cast<double>(element_bytes(p.precision)) * static_cast<double>(p[kM] * p[kN]);
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    Expecting expecting(static_cast<double>(p[kM] * p[kN]), effort);
    const std::vector<int64_t> rows = expecting.indices(rows_of_b(p), 200);
    for (const int64_t j : expecting.indices(columns_of_b(p), 3)) {
      for (const int64_t i : rows) {
        const Number a = input(0, p[kTransA] == kAsIs ? j * p[kLda] + i : i * p[kLda] + j);
        expecting.start(j * p[kLdb] + i);
        expecting.add(scalars.alpha * conjugate_if(p[kTransA] == kConjugated, a));
      }
    }
    return std::move(expecting).finished();
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    return with_labels_of(*this, like,
                          {"m=131 n=293 lda=136 ldb=296 offset_a=64 offset_b=72",
                           "m=1099 n=21 lda=1101 ldb=1103 offset_a=65 offset_b=3", "m=7 n=7 lda=8 ldb=8 offset_b=8"});
  }
};

}  // namespace

const Routine& routine() {
  static const MatrixCopy routine;
  return routine;
}

}  // namespace hone::kernels::omatcopy
