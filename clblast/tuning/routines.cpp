#include "clblast/tuning/routines.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/common/reference.hpp"

namespace hone::tuner::clblast {
namespace {

using enum Field::Kind;

// Builds up one element of a result.
struct Sum {
  const InputReader& input;
  const Scalars& scalars;
  ExpectedValue expected;

  void add(Number term) {
    expected.value += term;
    expected.magnitude += std::abs(term);
  }
};

// A routine whose result is packed, and whose elements can be worked out one at a time.
struct Recipe {
  std::string_view name;
  std::vector<Field> fields;
  std::vector<int64_t> (*extents)(const Problem&);
  /// The products in each element.
  int64_t (*terms)(const Problem&);
  void (*element)(const Problem&, int64_t index, Sum&);
  /// Sizes for the ragged problems; the last of them lets CLBlast take its fast kernel.
  std::vector<std::vector<int64_t>> ragged_sizes;
};

class FromRecipe : public Routine {
 public:
  explicit FromRecipe(Recipe recipe) : recipe_(std::move(recipe)) { recipe_.fields.push_back({"offset", layout}); }

  [[nodiscard]] std::string_view name() const override { return recipe_.name; }
  [[nodiscard]] std::span<const Field> fields() const override { return recipe_.fields; }
  [[nodiscard]] int64_t default_value(const Problem& /*problem*/, size_t field) const override {
    return recipe_.fields[field].kind == size ? Problem::kUnset : 0;
  }

  [[nodiscard]] std::vector<Operand> operands(const Problem& p) const override {
    std::vector<Operand> all;
    for (const int64_t extent : recipe_.extents(p))
      all.push_back(Operand::input("an input", p.precision, p[recipe_.fields.size() - 1], extent));
    all.back() = Operand::output("the result", p.precision, all.back().offset, all.back().extent);
    return all;
  }

  [[nodiscard]] double flops(const Problem& p) const override {
    return 2 * static_cast<double>(recipe_.terms(p) * recipe_.extents(p).back());
  }

  [[nodiscard]] double bytes(const Problem& p) const override {
    const std::vector<int64_t> extents = recipe_.extents(p);
    return static_cast<double>(std::reduce(extents.begin(), extents.end())) *
           static_cast<double>(element_bytes(p.precision));
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& scalars, const InputReader& input,
                                   double effort) const override {
    const int64_t count = recipe_.extents(p).back();
    Expectation expectation{{}, flops(p) <= effort};
    for (const int64_t index : kernels::spread(count, expectation.complete ? count : 210)) {
      Sum sum{input, scalars, {index, 0, 0}};
      recipe_.element(p, index, sum);
      expectation.values.push_back(sum.expected);
    }
    return expectation;
  }

  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override {
    std::vector<Problem> problems;
    for (const std::vector<int64_t>& sizes : recipe_.ragged_sizes) {
      Problem& p = problems.emplace_back(like);
      const size_t offset = recipe_.fields.size() - 1;
      for (size_t i = 0; i < sizes.size(); ++i) p[offset - sizes.size() + i] = sizes[i];
      p[offset] = &sizes == &recipe_.ragged_sizes.back() ? 0 : 67;
    }
    return problems;
  }

 private:
  Recipe recipe_;
};

class Trsv final : public FromRecipe {
 public:
  Trsv()
      : FromRecipe({"trsv",
                    {{"n", size}},
                    [](const Problem& p) {
                      return std::vector{p[0] * p[0], p[0]};
                    },
                    [](const Problem& p) { return p[0] / 2; },
                    nullptr,
                    {{7}, {133}, {128}}}) {}

  [[nodiscard]] bool conditions_inputs(const Problem& /*problem*/) const override { return true; }
  [[nodiscard]] Number conditioned(const Problem& p, size_t operand, int64_t index, Number random) const override {
    if (operand != 0) return random;
    return index % (p[0] + 1) == 0 ? 2.0 + random / 2.0 : random / static_cast<double>(p[0]);
  }

  [[nodiscard]] Expectation expect(const Problem& p, const Scalars& /*scalars*/, const InputReader& input,
                                   double /*effort*/) const override {
    Expectation expectation{{}, true};
    for (int64_t row = 0; row < p[0]; ++row) {
      Number rest = input(1, row);
      for (const ExpectedValue& known : expectation.values) rest -= input(0, known.index * p[0] + row) * known.value;
      expectation.values.push_back({row, rest / input(0, row * (p[0] + 1)), 2});
    }
    return expectation;
  }
};

// Fields: channels, height, width, kernel_h, kernel_w, num_kernels, batch_count. No padding, stride 1.
int64_t output_height(const Problem& p) { return p[1] - p[3] + 1; }
int64_t output_width(const Problem& p) { return p[2] - p[4] + 1; }

void convolve(const Problem& p, int64_t index, Sum& sum) {
  const int64_t x = index % output_width(p);
  const int64_t y = index / output_width(p) % output_height(p);
  const int64_t plane = index / output_width(p) / output_height(p);
  for (int64_t tap = 0; tap < p[0] * p[3] * p[4]; ++tap) {
    const int64_t channel = plane / p[5] * p[0] + tap / (p[3] * p[4]);
    sum.add(sum.input(0, (channel * p[1] + y + tap / p[4] % p[3]) * p[2] + x + tap % p[4]) *
            sum.input(1, plane % p[5] * p[0] * p[3] * p[4] + tap));
  }
}

constexpr Field kTrans = {"trans", label, {}, "N T"};

}  // namespace

int64_t field(const Routine& routine, const Problem& problem, std::string_view name) {
  return problem[routine.find_field(name).value()];
}

const Routine& axpy() {
  static const FromRecipe routine({"axpy",
                                   {{"n", size}},
                                   [](const Problem& p) {
                                     return std::vector{p[0], p[0]};
                                   },
                                   [](const Problem&) { return int64_t{1}; },
                                   [](const Problem&, int64_t i, Sum& sum) {
                                     sum.add(sum.scalars.alpha * sum.input(0, i));
                                     sum.add(sum.input(1, i));
                                   },
                                   {{7}, {10'007}, {65'536}}});
  return routine;
}

const Routine& dot() {
  static const FromRecipe routine({"dot",
                                   {{"n", size}},
                                   [](const Problem& p) {
                                     return std::vector{p[0], p[0], int64_t{1}};
                                   },
                                   [](const Problem& p) { return p[0]; },
                                   [](const Problem& p, int64_t, Sum& sum) {
                                     for (int64_t i = 0; i < p[0]; ++i) sum.add(sum.input(0, i) * sum.input(1, i));
                                   },
                                   {{7}, {10'007}, {4096}}});
  return routine;
}

const Routine& gemv() {
  static const FromRecipe routine({"gemv",
                                   {kTrans, {"m", size}, {"n", size}},
                                   [](const Problem& p) {
                                     return std::vector{p[1] * p[2], p[p[0] == 0 ? 2 : 1], p[p[0] == 0 ? 1 : 2]};
                                   },
                                   [](const Problem& p) { return p[p[0] == 0 ? 2 : 1]; },
                                   [](const Problem& p, int64_t i, Sum& sum) {
                                     for (int64_t j = 0; j < p[p[0] == 0 ? 2 : 1]; ++j) {
                                       sum.add(sum.scalars.alpha *
                                               sum.input(0, p[0] == 0 ? j * p[1] + i : i * p[1] + j) * sum.input(1, j));
                                     }
                                     sum.add(sum.scalars.beta * sum.input(2, i));
                                   },
                                   {{7, 7}, {130, 293}, {512, 512}}});
  return routine;
}

const Routine& ger() {
  static const FromRecipe routine({"ger",
                                   {{"m", size}, {"n", size}},
                                   [](const Problem& p) {
                                     return std::vector{p[0], p[1], p[0] * p[1]};
                                   },
                                   [](const Problem&) { return int64_t{1}; },
                                   [](const Problem& p, int64_t i, Sum& sum) {
                                     sum.add(sum.scalars.alpha * sum.input(0, i % p[0]) * sum.input(1, i / p[0]));
                                     sum.add(sum.input(2, i));
                                   },
                                   {{7, 7}, {130, 293}, {256, 256}}});
  return routine;
}

const Routine& omatcopy() {
  static const FromRecipe routine({"omatcopy",
                                   {kTrans, {"m", size}, {"n", size}},
                                   [](const Problem& p) {
                                     return std::vector{p[1] * p[2], p[1] * p[2]};
                                   },
                                   [](const Problem&) { return int64_t{1}; },
                                   [](const Problem& p, int64_t i, Sum& sum) {
                                     sum.add(sum.scalars.alpha *
                                             sum.input(0, p[0] == 0 ? i : i % p[2] * p[1] + i / p[2]));
                                   },
                                   {{7, 7}, {130, 293}, {256, 256}}});
  return routine;
}

const Routine& convgemm() {
  static const FromRecipe routine({"convgemm",
                                   {{"channels", size},
                                    {"height", size},
                                    {"width", size},
                                    {"kernel_h", size},
                                    {"kernel_w", size},
                                    {"num_kernels", size},
                                    {"batch_count", size}},
                                   [](const Problem& p) {
                                     return std::vector{p[6] * p[0] * p[1] * p[2], p[5] * p[0] * p[3] * p[4],
                                                        p[6] * p[5] * output_height(p) * output_width(p)};
                                   },
                                   [](const Problem& p) { return p[0] * p[3] * p[4]; },
                                   convolve,
                                   {{3, 13, 11, 3, 2, 7, 2}, {8, 18, 18, 3, 3, 32, 1}}});
  return routine;
}

const Routine& trsv() {
  static const Trsv routine;
  return routine;
}

}  // namespace hone::tuner::clblast
