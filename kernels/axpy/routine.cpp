#include "kernels/axpy/family.hpp"
#include "kernels/common/reference.hpp"

namespace hone::kernels::axpy {
namespace {

constexpr std::array<Field, 6> kFields = {
    {operation_field("axpy scal copy swap"), size_field("n", "The length of the vectors"), increment_field("incx"),
     increment_field("incy"), offset_field("offset_x"), offset_field("offset_y")}};

class VectorUpdate final : public PackedRoutine {
 public:
  VectorUpdate() : PackedRoutine("axpy", kFields) {}

  void normalize(Problem& p) const override {
    if (p[kOperation] == kScal) p[kIncY] = p[kIncX], p[kOffsetY] = p[kOffsetX];
    check_layout(*this, p);
    // Several work-items would write one element.
    if (p[kN] > 1) require_increments(*this, p, {p[kOperation] == kSwap ? kIncX : kIncY, kIncY});
  }

  [[nodiscard]] Problem tuned_as(const Problem& problem) const override {
    Problem p = problem;
    p[kOperation] = kAxpy;
    return p;
  }

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    Operand x = Operand::output("x", p.precision, p[kOffsetX], Strided{p[kN], p[kIncX]}.extent());
    if (p[kOperation] == kScal) return {x};
    if (p[kOperation] != kSwap) x.access = Operand::Access::read;
    return {x, Operand::output("y", p.precision, p[kOffsetY], Strided{p[kN], p[kIncY]}.extent())};
  }

  [[nodiscard]] double flops(const Problem& p) const override {
    return (p[kOperation] == kAxpy ? 2 : 1) * (is_complex(p.precision) ? 4 : 1) * static_cast<double>(p[kN]);
  }

  [[nodiscard]] double bytes(const Problem& p) const override {
    constexpr std::array<size_t, 4> transfers = {3, 2, 2, 4};
    return static_cast<double>(transfers.at(p[kOperation]) * element_bytes(p.precision) * p[kN]);
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    const Strided x{p[kN], p[kIncX]};
    const Strided y{p[kN], p[kIncY]};
    Expecting expecting(static_cast<double>(p[kN]), effort);
    for (const int64_t i : expecting.indices(p[kN], 600)) {
      if (p[kOperation] == kSwap) {
        expecting.start(x.place(i));
        expecting.add(input(1, y.place(i)));
      }
      expecting.start(y.place(i), p[kOperation] == kSwap ? 1 : 0);
      expecting.add((p[kOperation] <= kScal ? scalars.alpha : 1.0) * input(0, x.place(i)));
      if (p[kOperation] == kAxpy) expecting.add(input(1, y.place(i)));
    }
    return std::move(expecting).finished();
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    return with_labels_of(*this, like,
                          {{37'003, 1, 1, 64, 72}, {9001, 1, 1, 65, 67}, {1003, -3, 2, 5, 7}, {7, 1, 1, 8, 8}});
  }
};

}  // namespace

const Routine& routine() {
  static const VectorUpdate routine;
  return routine;
}

}  // namespace hone::kernels::axpy
