#include "core/error.hpp"
#include "kernels/band/family.hpp"
#include "kernels/common/reference.hpp"

namespace hone::kernels::band {
namespace {

constexpr std::array<Field, 15> kBandFields = {
    {{"form", Field::Kind::label, "A as it is, transposed or mirrored, or a system to solve", "N T S solveN solveT"},
     size_field("m", "The rows of A"),
     size_field("n", "The columns of A"),
     size_field("kl", "The diagonals below the main one"),
     size_field("ku", "The diagonals above the main one"),
     kStorageField,
     leading_dimension_field("lda"),
     kHermitianField,
     kConjugateField,
     layout_field("unit", Field::Role::other, "1 if A's diagonal is all ones"),
     increment_field("incx"),
     increment_field("incy"),
     offset_field("offset_a"),
     offset_field("offset_x"),
     offset_field("offset_y")}};

void expect_band_product(const Problem& p, const Scalars& scalars, const InputReader& input, Expecting& expecting) {
  const Band a = band_of(p);
  const Strided x{length_of_x(p), p[kIncX]};
  const Strided y{length_of_y(p), p[kIncY]};
  for (const int64_t i : expecting.indices(y.length, 12)) {
    expecting.start(y.place(i));
    for (int64_t j = a.transposed().first_row(i); p[kForm] != kTransposed && j < a.transposed().end_row(i); ++j)
      expecting.add(scalars.alpha * a.value(input, i, j) * input(1, x.place(j)));
    for (int64_t j = a.first_row(i); p[kForm] != kAsIs && j < a.end_row(i); ++j) {
      if (p[kForm] == kTransposed || j != i)
        expecting.add(scalars.alpha * conjugate_if(a.hermitian, a.value(input, j, i)) * input(1, x.place(j)));
    }
    if (scalars.beta != 0.0) expecting.add(scalars.beta * input(2, y.place(i)));
  }
}

void expect_band_solution(const Problem& p, const InputReader& input, Expecting& expecting) {
  const Band a = band_of(p);
  const bool transposed = p[kForm] == kSolveTransposed;
  const Band rows = transposed ? a : a.transposed();
  const Strided y{a.n, p[kIncY]};
  std::vector<Number> solved(a.n);
  for (int64_t step = 0; step < a.n; ++step) {
    const int64_t i = rows.below == 0 ? step : a.n - 1 - step;
    const Number divisor = a.value(input, i, i);
    expecting.start(y.place(i));
    expecting.add(input(1, y.place(i)) / divisor);
    for (int64_t j = rows.first_row(i); j < rows.end_row(i); ++j) {
      if (j != i) expecting.add(-(transposed ? a.value(input, j, i) : a.value(input, i, j)) * solved[j] / divisor);
    }
    solved[i] = expecting.latest();
  }
}

class BandRoutine final : public PackedRoutine {
 public:
  BandRoutine() : PackedRoutine("band", kBandFields) {}

  [[nodiscard]] int64_t default_value(const Problem& p, size_t field) const override {
    if (field == kBelow || field == kAbove) return field == kBelow ? std::max<int64_t>(p[kM], 1) - 1 : 0;
    return field == kLda ? band_of(p).least_ld() : PackedRoutine::default_value(p, field);
  }

  void normalize(Problem& p) const override {
    require_flags(*this, p, {kStorage}, kPacked);
    require_flags(*this, p, {kHermitian, kConjugate, kUnit});
    if (p[kForm] >= kMirrored || p[kStorage] == kPacked) {
      if (p[kM] != p[kN] || (p[kBelow] > 0 && p[kAbove] > 0)) throw Error("A has to be square, with kl or ku 0");
    }
    if (p[kStorage] == kPacked && p[kBelow] + p[kAbove] + 1 < p[kN]) throw Error("a packed triangle has to be full");
    if (p[kForm] != kMirrored) p[kHermitian] = 0;
    if (p[kForm] >= kSolve) {
      p[kIncX] = 1;
      p[kOffsetX] = 0;
    }
    check_layout(*this, p);
    require_increments(*this, p, {kIncX, kIncY});
  }

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    const Operand a = band_of(p).operand(p.precision, p[kOffsetA], Operand::Access::read);
    Operand y = Operand::output(p[kForm] >= kSolve ? "x" : "y", p.precision, p[kOffsetY],
                                Footprint::vector(a.extent == 0 ? 0 : length_of_y(p), p[kIncY]));
    if (p[kForm] >= kSolve) {
      y.access = Operand::Access::in_place;
      return {a, y};
    }
    if (p[kInPlace] != 0) y.sharing = Operand::Sharing::same_elements;
    return {a, Operand::input("x", p.precision, p[kOffsetX], Footprint::vector(length_of_x(p), p[kIncX])), y};
  }

  [[nodiscard]] double flops(const Problem& p) const override {
    return (is_complex(p.precision) ? 8 : 2) * (p[kForm] == kMirrored ? 2 : 1) * band_of(p).elements();
  }
  [[nodiscard]] double bytes(const Problem& p) const override {
    return static_cast<double>(element_bytes(p.precision)) *
           (band_of(p).elements() + static_cast<double>(p[kM] + p[kN]));
  }
  [[nodiscard]] std::string brief(const Problem& p) const override {
    return formatted("{} {}x{} kl={} ku={}", labels(p), p[kM], p[kN], p[kBelow], p[kAbove]);
  }

  [[nodiscard]] bool conditions_inputs(const Problem& p) const override { return p[kForm] >= kSolve; }
  [[nodiscard]] Number conditioned(const Problem& p, size_t operand, int64_t index, Number random) const override {
    if (operand != 0) return random;
    const Band a = band_of(p);
    for (int64_t i = 0; i < a.n && a.place(i, i) <= index; ++i) {
      if (a.place(i, i) == index) return 2.0 + random / 2.0;
    }
    return random / static_cast<double>(a.below + a.above + 1);
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    Expecting expecting(p[kForm] >= kSolve ? 0 : band_of(p).elements(), effort);
    p[kForm] >= kSolve ? expect_band_solution(p, input, expecting) : expect_band_product(p, scalars, input, expecting);
    return std::move(expecting).finished();
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    const int64_t unit = like[kForm] == kMirrored ? 0 : 1;
    std::vector<Problem> problems = with_labels_of(
        *this, like,
        {"m=333 n=333 kl=332 ku=0 lda=335 hermitian=1 offset_a=5 offset_x=3 offset_y=1",
         formatted(
             "m=301 n=301 kl=0 ku=300 storage=2 conjugate=1 unit={} incx=-2 incy=3 offset_a=1 offset_x=2 offset_y=3",
             unit),
         "m=131 n=131 kl=130 ku=0 storage=2 hermitian=1 conjugate=1 incy=-1",
         "m=401 n=401 kl=0 ku=150 storage=1 lda=153 offset_a=7 offset_y=8",
         formatted("m=7 n=7 kl=2 ku=0 storage=1 lda=4 hermitian=1 unit={} incx=2 offset_a=3 offset_x=3 offset_y=3",
                   unit)});
    problems[1][kInPlace] = 1;
    if (like[kForm] >= kMirrored) return problems;
    const std::vector<Problem> oblong = with_labels_of(
        *this, like,
        {"m=437 n=150 kl=201 ku=77 storage=1 lda=280 conjugate=1 incy=2 offset_a=1 offset_x=1 offset_y=1",
         "m=67 n=301 kl=3 ku=90 storage=1 lda=94 incx=-1"});
    problems.insert(problems.begin(), oblong.begin(), oblong.end());
    return problems;
  }
};

}  // namespace

const Routine& routine() {
  static const BandRoutine routine;
  return routine;
}

}  // namespace hone::kernels::band
