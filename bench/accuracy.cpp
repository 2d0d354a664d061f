// The error of each way to compute an f32 product, against sums in long double on the host.
#include <limits>

#include "cli/shared_options.hpp"
#include "cli/tables.hpp"
#include "hone/hone.hpp"
#include "runtime/opencl/devices.hpp"

namespace hone::bench {
namespace {

using namespace cli;

constexpr size_t kSampledLines = 64;

struct Factors {
  /// Both lie along k.
  std::vector<float> a, b;
};

// With `opposed`, each k is scaled up in A and as far down in B, so that every term counts.
Factors drawn(std::string_view kind, size_t size) {
  Random random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::uniform_real_distribution<float> value(kind == "positive" ? 0.0F : -1.0F, 1);
  std::uniform_int_distribution<int> exponent(-30, 30);
  std::vector<int> of_k(size);
  for (int& each : of_k) each = kind == "opposed" ? 2 * exponent(random) : 0;
  Factors factors;
  for (size_t i = 0; i < size * size; ++i) {
    factors.a.push_back(std::ldexp(value(random), kind == "scattered" ? exponent(random) : of_k[i % size]));
    factors.b.push_back(std::ldexp(value(random), kind == "scattered" ? exponent(random) : -of_k[i % size]));
  }
  return factors;
}

std::vector<float> product(const Session& session, Factors& factors, size_t size, hone_math math) {
  const cl::Buffer a = read_only_copy(session.context, std::as_writable_bytes(std::span(factors.a)));
  const cl::Buffer b = read_only_copy(session.context, std::as_writable_bytes(std::span(factors.b)));
  std::vector<float> result(size * size);
  const cl::Buffer c = allocate(session.context, result.size() * sizeof(float));
  auto description = matmul_description(Layout::column_major, size, size, size, matrix_of<float>(a(), Transpose::yes),
                                        matrix_of<float>(b()), matrix_of<float>(c()));
  description.math = math;
  if (const Status status = matmul(description, session.queue()); !status.ok()) throw Error(status.message());
  check(session.queue.enqueueReadBuffer(c, CL_TRUE, 0, result.size() * sizeof(float), result.data()),
        "read the result");
  return result;
}

// Relative, in the Frobenius norm.
double error_of(const std::vector<float>& result, const Factors& factors, size_t size) {
  long double wrong = 0;
  long double whole = 0;
  const size_t step = std::max<size_t>(size / kSampledLines, 2) - 1;
  for (size_t column = 0; column < size; column += step) {
    for (size_t row = 0; row < size; row += step) {
      long double sum = 0;
      for (size_t p = 0; p < size; ++p)
        sum += static_cast<long double>(factors.a[row * size + p]) * factors.b[column * size + p];
      wrong += std::pow(result[column * size + row] - sum, 2);
      whole += sum * sum;
    }
  }
  return static_cast<double>(std::sqrt(wrong / whole));
}

int run(const Arguments& arguments) {
  const Session session(find_device(arguments.text("device")));
  const auto size =
      static_cast<size_t>(std::clamp<int64_t>(parse_integer(arguments.text("size")).value_or(4096), 2, 16384));
  const auto print_row = [&](std::string_view name, Factors factors, const auto& shown) {
    CsvRow row = {std::string(name)};
    for (const hone_math math : {HONE_MATH_PLAIN, HONE_MATH_SPLIT, HONE_MATH_TF32})
      row.push_back(shown(product(session, factors, size, math), factors));
    print_csv(row);
  };
  print_csv({"inputs", "plain", "split", "tf32"});
  for (const std::string_view kind : {"signed", "positive", "scattered", "opposed"}) {
    print_row(kind, drawn(kind, size), [&](const auto& result, const Factors& factors) {
      return formatted("{}", to_significant_digits(error_of(result, factors, size), 2));
    });
  }
  // One element of A is special. This shows a result that it reaches, and how many others are not finite.
  using Limits = std::numeric_limits<float>;
  for (const float special : {Limits::infinity(), Limits::quiet_NaN(), Limits::max()}) {
    Factors factors = drawn("positive", size);
    factors.a[1] = special;
    print_row(formatted("one {}", special), std::move(factors), [&](const auto& result, const Factors& /*factors*/) {
      size_t others = 0;
      for (size_t i = 0; i < result.size(); ++i) others += i % size != 0 && !std::isfinite(result[i]) ? 1 : 0;
      return formatted("{} and {} others", result[0], others);
    });
  }
  return 0;
}

}  // namespace
}  // namespace hone::bench

int main(int argc, char** argv) {
  using namespace hone::cli;
  return run_program({"hone-bench-accuracy",
                      "Compares the errors of plain, split and TF32 products",
                      "hone-bench-accuracy --size 4096",
                      {kDeviceOption, {"--size", "N", "Of the square matrices. Default: 4096"}},
                      hone::bench::run},
                     argc, argv);
}
