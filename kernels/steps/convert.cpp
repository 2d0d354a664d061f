// Describes convert.cl.
#include "kernels/sources.hpp"
#include "kernels/steps/step.hpp"

namespace hone::kernels::steps {
namespace {

using A = Argument;

class Convert final : public Step {
 public:
  Convert() : Step("step_convert", kFields) {}

  [[nodiscard]] std::optional<Precision> precision_for(Precision wanted) const override {
    return sum_precision(wanted) != wanted ? std::optional(wanted) : std::nullopt;
  }

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    std::vector all = {Operand::input("the matrix", p.precision, kOffset, footprint_of(view(p))),
                       Operand::input("its copy", Precision::f32, 0, {p[kRows], p[kColumns], p[kWideLd]})};
    all.at(p[kNarrows] != 0 ? 0 : 1).access = Operand::Access::write;
    return all;
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& /*scalars*/, const InputReader& input,
                                   double effort) const override {
    Expecting expecting(0, effort);
    for (int64_t j = 0; j < p[kColumns]; ++j) {
      for (int64_t i = 0; i < p[kRows]; ++i) {
        const int64_t narrow = place_in(view(p), i, j), wide = j * p[kWideLd] + i;
        expecting.start(p[kNarrows] != 0 ? narrow : wide);
        expecting.add(p[kNarrows] != 0 ? input(1, wide) : input(0, narrow));
      }
    }
    return std::move(expecting).finished();
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    return with_labels_of(*this, like,
                          {"rows=61 columns=37 across=64 wide_ld=62", "rows=29 columns=35 down=38 across=1 wide_ld=32",
                           "rows=70 columns=1 down=-3 across=0 wide_ld=72"});
  }

 private:
  enum Index : size_t { kNarrows, kRows, kColumns, kDown, kAcross, kWideLd };
  static constexpr std::array<Field, 6> kFields = {
      operation_field("widen narrow"),   size_field("rows", ""),
      size_field("columns", ""),         increment_field("down"),
      leading_dimension_field("across"), leading_dimension_field("wide_ld")};

  static View view(const Problem& p) { return {p[kRows], p[kColumns], p[kDown], p[kAcross]}; }

  [[nodiscard]] Launch launch(const Device& device, const Problem& p) const override {
    return tile_launch(
        device, p.precision, sources::steps_convert, p[kNarrows] != 0 ? "narrow_matrix" : "widen_matrix",
        {p[kRows], p[kColumns]},
        {A::int32(p[kRows]), A::int32(p[kColumns]), A::buffer(0), A::offset(0), A::int64(place_in(view(p), 0, 0)),
         A::int64(p[kDown]), A::int64(p[kAcross]), A::buffer(1), A::int64(p[kWideLd])});
  }
};

Posed converting(bool narrows, const View& view, int64_t wide_ld) {
  static const Convert step;
  return step.posed({narrows, view.rows, view.columns, view.down, view.across, wide_ld});
}

}  // namespace

Posed widen(const View& view, int64_t wide_ld) { return converting(false, view, wide_ld); }
Posed narrow(const View& view, int64_t wide_ld) { return converting(true, view, wide_ld); }

}  // namespace hone::kernels::steps
