#include "core/error.hpp"
#include "kernels/common/reference.hpp"
#include "kernels/syr/family.hpp"

namespace hone::kernels::syr {
namespace {

constexpr std::array<Field, 12> kSyrFields = {{operation_field("syr syr2"),
                                               {"uplo", Field::Kind::label, "The triangle that is stored", "U L"},
                                               size_field("n", "The order of A"),
                                               kStorageField,
                                               leading_dimension_field("lda"),
                                               kHermitianField,
                                               kConjugateField,
                                               increment_field("incx"),
                                               increment_field("incy"),
                                               offset_field("offset_a"),
                                               offset_field("offset_x"),
                                               offset_field("offset_y")}};

class SymmetricUpdate final : public PackedRoutine {
 public:
  SymmetricUpdate() : PackedRoutine("syr", kSyrFields) {}

  [[nodiscard]] int64_t default_value(const Problem& p, size_t field) const override {
    return field == kLda ? band_of(p).least_ld() : PackedRoutine::default_value(p, field);
  }

  void normalize(Problem& p) const override {
    if (p[kStorage] != kFull && p[kStorage] != kPacked) throw Error("storage is neither full nor packed");
    require_flags(*this, p, {kHermitian, kConjugate});
    if (p[kOperation] == kRankOne) {
      p[kIncY] = 1;
      p[kOffsetY] = 0;
    }
    check_layout(*this, p);
    require_increments(*this, p, {kIncX, kIncY});
  }

  [[nodiscard]] Problem tuned_as(const Problem& problem) const override {
    Problem p = problem;
    p[kOperation] = kRankOne;
    p[kTriangle] = kUpper;
    p[kIncY] = 1;
    p[kOffsetY] = 0;
    return p;
  }

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    std::vector<Operand> all = {band_of(p).operand(p.precision, p[kOffsetA], Operand::Access::write),
                                Operand::input("x", p.precision, p[kOffsetX], Footprint::vector(p[kN], p[kIncX]))};
    if (p[kOperation] == kRankTwo)
      all.push_back(Operand::input("y", p.precision, p[kOffsetY], Footprint::vector(p[kN], p[kIncY])));
    return all;
  }

  [[nodiscard]] double flops(const Problem& p) const override {
    return (is_complex(p.precision) ? 8 : 2) * (p[kOperation] == kRankTwo ? 2 : 1) * band_of(p).elements();
  }
  [[nodiscard]] double bytes(const Problem& p) const override {
    return 2 * static_cast<double>(element_bytes(p.precision)) * band_of(p).elements();
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    const Band a = band_of(p);
    const auto x = [&](int64_t i) { return input(1, Strided{a.n, p[kIncX]}.place(i)); };
    const auto y = [&](int64_t i) {
      return p[kOperation] == kRankOne ? x(i) : input(2, Strided{a.n, p[kIncY]}.place(i));
    };
    Expecting expecting(a.elements(), effort);
    for (const int64_t j : expecting.indices(a.n, 24)) {
      for (const int64_t down : expecting.indices(a.end_row(j) - a.first_row(j), 24)) {
        const int64_t i = a.first_row(j) + down;
        const auto add = [&](Number term) {
          expecting.add(i == j && a.hermitian ? term.real() : conjugate_if(a.conjugated, term));
        };
        expecting.start(a.place(i, j));
        add(a.value(input, i, j));
        add(scalars.alpha * x(i) * conjugate_if(a.hermitian, y(j)));
        if (p[kOperation] == kRankTwo) add(y(i) * conjugate_if(a.hermitian, scalars.alpha * x(j)));
      }
    }
    return std::move(expecting).finished();
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    return with_labels_of(*this, like,
                          {"n=333 lda=335 hermitian=1 offset_a=5 offset_x=3 offset_y=1",
                           "n=301 storage=2 incx=-2 incy=3 offset_a=1 offset_x=2 offset_y=3",
                           "n=7 storage=2 hermitian=1 conjugate=1 incx=2 incy=-1 offset_a=3 offset_x=3 offset_y=3"});
  }
};

}  // namespace

const Routine& routine() {
  static const SymmetricUpdate routine;
  return routine;
}

}  // namespace hone::kernels::syr
