// Describes batch.cl and axpy_batch.cl.
#include "kernels/sources.hpp"
#include "kernels/steps/step.hpp"

namespace hone::kernels::steps {
namespace {

using A = Argument;

// Which of its elements are used is only in the list, so the caller has to check that against the other operands.
Operand listed_operand(std::string_view name, Precision precision, Operand::Access access, int64_t offset,
                       int64_t extent) {
  return {.name = name,
          .type = type_of(precision),
          .access = access,
          .offset = offset,
          .extent = extent,
          .sharing = Operand::Sharing::anything};
}

class MoveBatch final : public Step {
 public:
  MoveBatch() : Step("step_batch", kFields) {}

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    using enum Operand::Access;
    const bool scatters = p[kScatters] != 0;
    std::vector<Operand> all = {
        {"the offsets", ElementType::i64, read, kOffset, p[kBatch]},
        listed_operand("the matrices", p.precision, scatters ? write : read, kOffset, p[kExtent]),
        {"their copies", type_of(p.precision), scatters ? read : write, 0, p[kRows] * p[kColumns] * p[kBatch]}};
    if (scatters) all.push_back(Operand::input("the scalars", sum_precision(p.precision), 0, 2 * p[kBatch]));
    return all;
  }

  // The matrices lie in reverse order.
  [[nodiscard]] bool conditions_inputs(const Problem& /*problem*/) const override { return true; }
  [[nodiscard]] Number conditioned(const Problem& p, size_t operand, int64_t index, Number random) const override {
    const int64_t spacing = p[kExtent] / p[kBatch];
    return operand == 0 ? static_cast<double>((p[kBatch] - 1 - index) * spacing) : random;
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& /*scalars*/, const InputReader& input,
                                   double effort) const override {
    Expecting expecting(0, effort);
    for (int64_t at = 0; at < p[kRows] * p[kColumns] * p[kBatch]; ++at) {
      const int64_t matrix = at / (p[kRows] * p[kColumns]);
      const auto listed =
          static_cast<int64_t>(input(0, matrix).real()) + at / p[kRows] % p[kColumns] * p[kLd] + at % p[kRows];
      expecting.start(p[kScatters] != 0 ? listed : at);
      expecting.add(p[kScatters] != 0 ? input(3, 2 * matrix) * input(2, at) : input(1, listed));
      if (p[kScatters] != 0) expecting.add(input(3, 2 * matrix + 1) * input(1, listed));
    }
    return std::move(expecting).finished();
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    return with_labels_of(
        *this, like, {"rows=61 columns=37 ld=64 matrices=3 extent=7200", "rows=1 columns=1 ld=1 matrices=9 extent=20"});
  }

 private:
  enum Index : size_t { kScatters, kRows, kColumns, kLd, kBatch, kExtent };
  static constexpr std::array<Field, 6> kFields = {operation_field("gather scatter"), size_field("rows", ""),
                                                   size_field("columns", ""),         leading_dimension_field("ld"),
                                                   size_field("matrices", ""),        increment_field("extent")};

  [[nodiscard]] Launch launch(const Device& device, const Problem& p) const override {
    std::vector arguments = {A::int32(p[kRows]), A::int32(p[kColumns]), A::buffer(0),     A::offset(0),
                             A::buffer(1),       A::offset(1),          A::int64(p[kLd]), A::buffer(2)};
    if (p[kScatters] != 0) arguments.push_back(A::buffer(3));
    return tile_launch(device, p.precision, sources::steps_batch, p[kScatters] != 0 ? "scatter" : "gather",
                       {p[kRows], p[kColumns], p[kLd], p[kBatch]}, std::move(arguments));
  }
};

class AxpyBatch final : public Step {
 public:
  AxpyBatch() : Step("step_axpy_batch", kFields) {}

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    using enum Operand::Access;
    return {{"the offsets", ElementType::i64, read, 0, 2 * p[kBatch]},
            Operand::input("the alphas", sum_precision(p.precision), 0, p[kBatch]),
            listed_operand("x", p.precision, read, kOffset, p[kExtentX]),
            listed_operand("y", p.precision, write, kOffset, p[kExtentY])};
  }

  // The vectors are evenly spaced.
  [[nodiscard]] bool conditions_inputs(const Problem& /*problem*/) const override { return true; }
  [[nodiscard]] Number conditioned(const Problem& p, size_t operand, int64_t index, Number random) const override {
    if (operand != 0) return random;
    const int64_t start = index / 2 * (p[kExtentX + index % 2] / p[kBatch]);
    return static_cast<double>(start + Strided{p[kN], p[kIncX + index % 2]}.place(0));
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& /*scalars*/, const InputReader& input,
                                   double effort) const override {
    Expecting expecting(0, effort);
    for (int64_t pair = 0; pair < p[kBatch]; ++pair) {
      const auto x = static_cast<int64_t>(input(0, 2 * pair).real()),
                 y = static_cast<int64_t>(input(0, 2 * pair + 1).real());
      for (int64_t i = 0; i < p[kN]; ++i) {
        expecting.start(y + i * p[kIncY]);
        expecting.add(input(1, pair) * input(2, x + i * p[kIncX]));
        expecting.add(input(3, y + i * p[kIncY]));
      }
    }
    return std::move(expecting).finished();
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    return with_labels_of(
        *this, like,
        {"n=61 pairs=37 incy=2 x_extent=2300 y_extent=4600", "n=5 pairs=3 incx=-3 incy=-1 x_extent=45 y_extent=18"});
  }

 private:
  enum Index : size_t { kN, kBatch, kIncX, kIncY, kExtentX, kExtentY };
  static constexpr std::array<Field, 6> kFields = {size_field("n", ""),         size_field("pairs", ""),
                                                   increment_field("incx"),     increment_field("incy"),
                                                   increment_field("x_extent"), increment_field("y_extent")};

  [[nodiscard]] Launch launch(const Device& device, const Problem& p) const override {
    return tile_launch(device, p.precision, sources::steps_axpy_batch, "axpy_batch", {p[kN], p[kBatch]},
                       {A::int32(p[kN]), A::int32(p[kBatch]), A::buffer(0), A::buffer(1), A::buffer(2), A::offset(2),
                        A::int64(p[kIncX]), A::buffer(3), A::offset(3), A::int64(p[kIncY])});
  }
};

Posed moving(bool scatters, const Listed& listed) {
  static const MoveBatch step;
  return step.posed({scatters, listed.rows, listed.columns, listed.ld, listed.batch, listed.extent});
}

}  // namespace

Posed gather(const Listed& listed) { return moving(false, listed); }
Posed scatter(const Listed& listed) { return moving(true, listed); }

Posed axpy_batch(int64_t n, int64_t batch, ListedVectors x, ListedVectors y) {
  static const AxpyBatch step;
  return step.posed({n, batch, x.increment, y.increment, x.extent, y.extent});
}

}  // namespace hone::kernels::steps
