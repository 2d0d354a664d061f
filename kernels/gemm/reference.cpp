#include "kernels/gemm/reference.hpp"

#include <numeric>

#include "kernels/common/reference.hpp"
#include "kernels/gemm/layout.hpp"
#include "kernels/gemm/product.hpp"

namespace hone::kernels::gemm {
namespace {

// The random bytes that stand in for quantized weights in benchmarks can give larger sums.
constexpr double kSafeInF16 = 60000;

int64_t start_of(const Tensor& matrices, int64_t matrix) {
  return matrices.place({0, 0, matrix % matrices.sizes[2], matrix / matrices.sizes[2]});
}

// What the errors of the terms may be, in units of those of a sum of floats.
double roughness_of(const Problem& p) {
  if (p[kMath] == kTf32) return 2 * rounding_to(Precision::f16);
  if (p[kMath] == kHalf) return 2 * rounding_to(rounded_precision(p));
  return p[kFormatA] + p[kFormatB] > 0 ? 1 + rounding_to(p.precision) : 1;
}

// Some rows of op(A) or columns of op(B), each with k contiguous. Parts are kept apart so that the sums vectorise.
struct Lines {
  std::vector<double> real, imaginary, size;

  Lines(const Factor& factor, const InputReader& input, int64_t start, const std::vector<int64_t>& indices, int64_t k) {
    if (factor.format != nullptr) {
      decode(factor, input, start, indices, k);
      return;
    }
    for (const int64_t i : indices) {
      for (int64_t p = 0; p < k; ++p) {
        const int64_t within = factor.along_k ? i * factor.ld + p : p * factor.ld + i;
        const Number value = input(static_cast<size_t>(factor.operand), start + within);
        real.push_back(value.real());
        imaginary.push_back(factor.conjugated ? -value.imag() : value.imag());
        size.push_back(std::abs(value.real()) + std::abs(value.imag()));
      }
    }
  }

  void normalize(const InputReader& input, size_t k, double epsilon) {
    for (size_t first = 0; first < real.size(); first += k) {
      const std::span line = std::span(real).subspan(first, k);
      const double squares = std::inner_product(line.begin(), line.end(), line.begin(), 0.0);
      for (size_t i = 0; i < k; ++i) {
        line[i] *= input(4, static_cast<int64_t>(i)).real() / std::sqrt(squares / static_cast<double>(k) + epsilon);
        size[first + i] = std::abs(line[i]);
      }
    }
  }

 private:
  void decode(const Factor& factor, const InputReader& input, int64_t start, const std::vector<int64_t>& indices,
              int64_t k) {
    std::vector<quantized::Weight> weights;
    for (const int64_t i : indices) {
      for (int64_t p = 0; p < k; p += factor.format->weights)
        factor.format->decode(input, factor.operand, factor.format->words(start + i * factor.ld + p), weights);
    }
    for (const quantized::Weight& weight : weights) {
      real.push_back(weight.scaled - weight.minimum);
      imaginary.push_back(0);
      size.push_back(std::abs(weight.scaled) + std::abs(weight.minimum));
    }
  }
};

ExpectedValue inner_product(const Lines& a, size_t row, const Lines& b, size_t column, size_t k) {
  double real = 0;
  double imaginary = 0;
  double magnitude = 0;
  for (size_t i = row * k, j = column * k; i < (row + 1) * k; ++i, ++j) {
    real += a.real[i] * b.real[j] - a.imaginary[i] * b.imaginary[j];
    imaginary += a.real[i] * b.imaginary[j] + a.imaginary[i] * b.real[j];
    magnitude += a.size[i] * b.size[j];
  }
  return {0, {real, imaginary}, magnitude};
}

// The epilogue. `kept` is beta times the old result.
ExpectedValue finished(const Problem& p, ExpectedValue sum, std::optional<Number> kept) {
  const Activation activation{p[kActivation]};
  const Precision type = operand_precision(p, kTypeC);
  if (kept && is_gate(activation)) {
    const ExpectedValue gate = activated({0, *kept, std::abs(*kept)}, without_gate(activation), type);
    sum = {sum.index, sum.value * gate.value, sum.magnitude * gate.magnitude};
  } else if (kept) {
    sum = {sum.index, sum.value + *kept, sum.magnitude + std::abs(*kept)};
  }
  if (type == Precision::f16 && std::abs(sum.value) > kSafeInF16) sum.magnitude = HUGE_VAL;
  return is_gate(activation) ? sum : activated(sum, activation, type);
}

}  // namespace

Expectation expected_product(const Problem& p, const Scalars& scalars, const InputReader& input, double effort) {
  Expectation expectation;
  expectation.complete = product_of(p).outputs() * static_cast<double>(p[kK] + 16) <= effort;
  // Gathering a line costs about as much as 16 inner products.
  const auto lines = static_cast<int64_t>(std::clamp(effort / 16 / static_cast<double>(p[kK] + 1), 6.0, 96.0));
  const auto rows = spread(p[kM], expectation.complete ? p[kM] : lines);
  const auto columns = spread(p[kN], expectation.complete ? p[kN] : 3);
  for (const int64_t matrix : spread(p[kBatch], expectation.complete ? p[kBatch] : 3)) {
    const Lines a(factor_of(p, 0), input, start_of(matrices_of(p, 0), matrix), rows, p[kK]);
    Lines b(factor_of(p, 1), input, start_of(matrices_of(p, 1), matrix), columns, p[kK]);
    if (const auto epsilon = product_of(p).norm_epsilon) b.normalize(input, static_cast<size_t>(p[kK]), *epsilon);
    const int64_t start = start_of(matrices_of(p, 2), matrix);
    for (size_t j = 0; j < columns.size(); ++j) {
      for (size_t i = 0; i < rows.size(); ++i) {
        const ExpectedValue sum = inner_product(a, i, b, j, static_cast<size_t>(p[kK]));
        const int64_t index = start + columns[j] * p[kLdc] + rows[i];
        const int64_t biased = matrix * p[kStrideBias] + (p[kBias] == kPerRow ? rows[i] : columns[j]);
        const Number bias = p[kBias] == kNoBias ? 0.0 : input(3, biased);
        const bool unwanted = p[kShortcut] == (rows[i] < columns[j] ? kLowerC : kUpperC) && rows[i] != columns[j];
        ExpectedValue value =
            finished(p,
                     {index, scalars.alpha * sum.value + bias,
                      std::abs(scalars.alpha) * sum.magnitude * roughness_of(p) + std::abs(bias)},
                     scalars.beta == 0.0 ? std::nullopt : std::optional(scalars.beta * input(2, index)));
        if (unwanted) value.magnitude = HUGE_VAL;
        expectation.values.push_back(value);
      }
    }
  }
  // A batch may interleave its matrices.
  std::ranges::sort(expectation.values, {}, &ExpectedValue::index);
  return expectation;
}

}  // namespace hone::kernels::gemm
