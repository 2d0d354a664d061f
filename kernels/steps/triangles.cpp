// Describes expand.cl, merge.cl and repair.cl.
#include "kernels/sources.hpp"
#include "kernels/steps/step.hpp"

namespace hone::kernels::steps {
namespace {

using A = Argument;

// A step whose problems begin with a Triangle.
class TriangleStep : public Step {
 protected:
  using Step::Step;

  enum Index : size_t { kOrder, kLd, kLower, kMirror, kUnit, kOwn };

  template <typename... Own>
  static constexpr auto with_triangle(Own... own) {
    return std::array{size_field("order", ""), leading_dimension_field("ld"), plain_field("lower"),
                      plain_field("mirror"),   plain_field("unit"),           own...};
  }
  static bool is_hermitian(const Problem& p) { return Mirror{static_cast<uint8_t>(p[kMirror])} == Mirror::hermitian; }
  static bool stores(const Problem& p, int64_t i, int64_t j) { return i == j || (i > j) == (p[kLower] != 0); }
  static Footprint square(const Problem& p, size_t ld) { return {p[kOrder], p[kOrder], p[ld]}; }
  static Footprint triangle(const Problem& p) {
    return Footprint::triangle(p[kOrder], p[kLd], p[kLower] != 0, p[kUnit] != 0);
  }
};

class Expand final : public TriangleStep {
 public:
  Expand() : TriangleStep("step_expand", kFields) {}

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    return {Operand::input("the triangle", p.precision, kOffset, triangle(p)),
            Operand::output("the matrix", p.precision, 0, square(p, kFullLd))};
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& /*scalars*/, const InputReader& input,
                                   double effort) const override {
    Expecting expecting(0, effort);
    for (int64_t j = 0; j < p[kOrder]; ++j) {
      for (int64_t i = 0; i < p[kOrder]; ++i) {
        expecting.start(j * p[kFullLd] + i);
        if (i == j && p[kUnit] != 0) {
          expecting.add(1);
        } else if (stores(p, i, j)) {
          const Number stored = input(0, j * p[kLd] + i);
          expecting.add(i == j && is_hermitian(p) ? stored.real() : stored);
        } else if (p[kMirror] != 0) {
          expecting.add(conjugate_if(is_hermitian(p), input(0, i * p[kLd] + j)));
        }
      }
    }
    return std::move(expecting).finished();
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    return with_labels_of(
        *this, like,
        {"order=61 ld=64 lower=1 unit=1 full_ld=62", "order=61 ld=63 full_ld=64", "order=29 ld=32 mirror=1 full_ld=29",
         "order=37 ld=37 lower=1 mirror=2 full_ld=40", "order=1 ld=1 mirror=2 full_ld=1"});
  }

 private:
  static constexpr size_t kFullLd = kOwn;
  static constexpr std::array<Field, 6> kFields = with_triangle(leading_dimension_field("full_ld"));

  [[nodiscard]] Launch launch(const Device& device, const Problem& p) const override {
    return tile_launch(
        device, p.precision, sources::steps_expand, "expand", square(p, kLd),
        {A::int32(p[kOrder]), A::int32(p[kLower]), A::int32(p[kMirror]), A::int32(is_hermitian(p)), A::int32(p[kUnit]),
         A::buffer(0), A::offset(0), A::int64(p[kLd]), A::buffer(1), A::int64(p[kFullLd])});
  }
};

class Merge final : public TriangleStep {
 public:
  Merge() : TriangleStep("step_merge", kFields) {}

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    return {Operand::input("the product", p.precision, 0, square(p, kProductLd)),
            Operand::output("the triangle", p.precision, kOffset, triangle(p))};
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    Expecting expecting(0, effort);
    const Number beta = is_hermitian(p) ? scalars.beta.real() : scalars.beta;
    for (int64_t j = 0; j < p[kOrder]; ++j) {
      for (int64_t i = 0; i < p[kOrder]; ++i) {
        if (!stores(p, i, j)) continue;
        const auto add = [&](Number term) { expecting.add(i == j && is_hermitian(p) ? term.real() : term); };
        expecting.start(j * p[kLd] + i);
        add(input(0, j * p[kProductLd] + i));
        if (p[kTwice] != 0) add(conjugate_if(is_hermitian(p), input(0, i * p[kProductLd] + j)));
        if (beta != 0.0) add(beta * input(1, j * p[kLd] + i));
      }
    }
    return std::move(expecting).finished();
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    return with_labels_of(
        *this, like,
        {"order=61 ld=64 lower=1 mirror=1 product_ld=62", "order=61 ld=63 mirror=2 product_ld=64 twice=1",
         "order=29 ld=32 mirror=1 product_ld=29 twice=1", "order=37 ld=37 lower=1 mirror=2 product_ld=40",
         "order=1 ld=1 lower=1 mirror=2 product_ld=1 twice=1"});
  }

 private:
  static constexpr size_t kProductLd = kOwn, kTwice = kOwn + 1;
  static constexpr std::array<Field, 7> kFields =
      with_triangle(leading_dimension_field("product_ld"), plain_field("twice"));

  [[nodiscard]] Launch launch(const Device& device, const Problem& p) const override {
    return tile_launch(
        device, p.precision, sources::steps_merge, "merge", square(p, kLd),
        {A::int32(p[kOrder]), A::int32(p[kLower]), A::int32(is_hermitian(p)), A::int32(p[kTwice]), A::beta(),
         A::buffer(0), A::int64(p[kProductLd]), A::buffer(1), A::offset(1), A::int64(p[kLd])});
  }
};

class Repair final : public TriangleStep {
 public:
  Repair() : TriangleStep("step_repair", kFields) {}

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    return {Operand::input("A", p.precision, 0, triangle(p)),
            Operand::input("B", p.precision, 0, shape(p, kLdb)),
            {"C", type_of(p.precision), Operand::Access::in_place, kOffset, shape(p, kLdc).extent(), shape(p, kLdc)}};
  }

  [[nodiscard]] bool conditions_inputs(const Problem& /*problem*/) const override { return true; }
  [[nodiscard]] Number conditioned(const Problem& /*problem*/, size_t operand, int64_t index,
                                   Number random) const override {
    return operand == 2 && index % 3 == 0 ? HUGE_VAL : random;
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    Expecting expecting(0, effort);
    const auto add_term = [&](int64_t row, int64_t column, int64_t in_b) {
      if (p[kTransposed] != 0) std::swap(row, column);
      if (stores(p, row, column))
        expecting.add(scalars.alpha * conjugate_if(p[kConjugated] != 0, input(0, column * p[kLd] + row)) *
                      input(1, in_b));
    };
    for (int64_t j = 0; j < shape(p, kLdc).columns; ++j) {
      for (int64_t i = 0; i < shape(p, kLdc).rows; ++i) {
        const Number old = input(2, j * p[kLdc] + i);
        expecting.start(j * p[kLdc] + i);
        if (std::isfinite(old.real())) expecting.add(old);
        for (int64_t k = 0; k < p[kOrder] && !std::isfinite(old.real()); ++k) {
          if (p[kLeft] != 0) add_term(i, k, j * p[kLdb] + k);
          if (p[kLeft] == 0) add_term(k, j, k * p[kLdb] + i);
        }
      }
    }
    return std::move(expecting).finished();
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    return with_labels_of(*this, like,
                          {"order=61 ld=64 lower=1 left=1 columns=37 ldb=62 ldc=64",
                           "order=29 ld=29 transposed=1 conjugated=1 columns=37 ldb=40 ldc=38",
                           "order=35 ld=36 lower=1 transposed=1 left=1 columns=5 ldb=35 ldc=37",
                           "order=13 ld=14 lower=1 conjugated=1 columns=1 ldb=1 ldc=2"});
  }

 private:
  static constexpr size_t kTransposed = kOwn, kConjugated = kOwn + 1, kLeft = kOwn + 2, kColumns = kOwn + 3,
                          kLdb = kOwn + 4, kLdc = kOwn + 5;
  static constexpr std::array<Field, 11> kFields =
      with_triangle(plain_field("transposed"), plain_field("conjugated"), plain_field("left"),
                    size_field("columns", ""), leading_dimension_field("ldb"), leading_dimension_field("ldc"));

  static Footprint shape(const Problem& p, size_t ld) {
    return p[kLeft] != 0 ? Footprint{p[kOrder], p[kColumns], p[ld]} : Footprint{p[kColumns], p[kOrder], p[ld]};
  }

  [[nodiscard]] Launch launch(const Device& device, const Problem& p) const override {
    const Footprint c = shape(p, kLdc);
    const bool transposed = p[kTransposed] != 0;
    return tile_launch(device, p.precision, sources::steps_repair, "repair", c,
                       {A::int32(c.rows), A::int32(c.columns), A::int32(p[kLeft]), A::int32(p[kLower] ^ p[kTransposed]),
                        A::int32(p[kConjugated]), A::alpha(), A::buffer(0), A::int64(transposed ? p[kLd] : 1),
                        A::int64(transposed ? 1 : p[kLd]), A::buffer(1), A::int64(p[kLdb]), A::buffer(2), A::offset(2),
                        A::int64(p[kLdc])});
  }
};

}  // namespace

Posed expand(const Triangle& t, int64_t full_ld) {
  static const Expand step;
  return step.posed({t.order, t.ld, t.lower, static_cast<int64_t>(t.mirror), t.unit_diagonal, full_ld});
}

Posed merge(const Triangle& t, int64_t product_ld, bool twice) {
  static const Merge step;
  return step.posed({t.order, t.ld, t.lower, static_cast<int64_t>(t.mirror), 0, product_ld, twice});
}

Posed repair(const TriangularFactor& a, bool left, int64_t columns, int64_t ldb, int64_t ldc) {
  static const Repair step;
  return step.posed(
      {a.stored.order, a.stored.ld, a.stored.lower, 0, 0, a.transposed, a.conjugated, left, columns, ldb, ldc});
}

}  // namespace hone::kernels::steps
