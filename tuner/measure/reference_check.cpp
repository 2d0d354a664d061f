#include "tuner/measure/reference_check.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hone::tuner {
namespace {

constexpr int64_t kGuardElements = 4096;

double scattered(uint64_t key) {
  key = (key + 1) * 0x9e3779b97f4a7c15U;
  key = (key ^ (key >> 29U)) * 0xbf58476d1ce4e5b9U;
  return static_cast<double>((key ^ (key >> 32U)) >> 11U) * 0x1p-52 - 1;
}

Number rounded(Precision precision, Number value) {
  std::array<std::byte, sizeof(Number)> element{};
  encode(precision, value, element.data());
  return decode(precision, element.data());
}

std::string number_in_words(Number value) {
  const auto part = [](double x) { return std::isfinite(x) ? to_significant_digits(x, 7) : x; };
  return value.imag() == 0 ? concat(part(value.real()))
                           : concat('(', part(value.real()), ", ", part(value.imag()), ')');
}

}  // namespace

Number test_value(Precision precision, size_t operand, int64_t index) {
  const uint64_t key = 2 * (static_cast<uint64_t>(index % kTestDataPeriod) + operand * kTestDataPeriod);
  return rounded(precision, {scattered(key), is_complex(precision) ? scattered(key + 1) : 0});
}

std::array<Scalars, 2> test_scalars(Precision precision) {
  const double imaginary = is_complex(precision) ? 0.5 : 0;
  return {{{{1.25, imaginary}, 0}, {{-0.75, imaginary}, {0.5, -imaginary}}}};
}

void Verdict::judge(const ExpectedValue& expected, Number actual, Precision precision, const Rigour& rigour) {
  // Sums in half precision are so coarse that the usual margin would let a missing term through.
  const double margin = rigour.sums == Precision::f16 ? 4 : 32;
  const double underflow = precision == Precision::f16 ? 0x1p-23 : 0;
  const double tolerance = margin * unit_roundoff(rigour.sums) * expected.magnitude +
                           2 * unit_roundoff(precision) * std::min(std::abs(expected.value), expected.magnitude) +
                           underflow;
  const double difference = std::abs(actual - expected.value);
  error = std::isnan(difference)
              ? HUGE_VAL
              : std::max(error, difference / std::max(expected.magnitude, std::numeric_limits<double>::min()));
  if (!(difference <= tolerance) && fault.empty()) {
    fault =
        concat("element ", expected.index, " is ", number_in_words(actual), ", not ", number_in_words(expected.value));
  }
}

ReferenceCheck::ReferenceCheck(const Session& session, const Routine& routine, const Problem& problem,
                               const Scalars& scalars, const Rigour& rigour)
    : session_(session),
      precision_(problem.precision),
      rigour_(rigour),
      operands_(routine.operands(problem)),
      bindings_{{}, {}, scalars} {
  const size_t bytes = element_bytes(precision_);
  const auto value_at = [&](size_t operand, int64_t index) {
    return rounded(precision_, routine.conditioned(problem, operand, index,
                                                   test_value(precision_, operand, index + kTestDataPeriod)));
  };
  for (size_t i = 0; i < operands_.size(); ++i) {
    const int64_t size = operands_[i].offset + operands_[i].extent + kGuardElements;
    std::vector<std::byte>& content = contents_.emplace_back(static_cast<size_t>(size) * bytes);
    for (int64_t at = 0; at < size; ++at) {
      const Number filler =
          rigour.reads_sparingly ? Number(std::nan(""), std::nan("")) : value_at(i, at - operands_[i].offset);
      encode(precision_, filler, &content[static_cast<size_t>(at) * bytes]);
    }
  }
  // Whatever the reference reads becomes data.
  const InputReader input = [&](size_t operand, int64_t index) {
    const Number value = value_at(operand, index);
    encode(precision_, value, &contents_[operand][static_cast<size_t>(operands_[operand].offset + index) * bytes]);
    return value;
  };
  expectation_ = routine.expect(problem, scalars, input, HUGE_VAL);

  for (size_t i = 0; i < operands_.size(); ++i) {
    buffers_.push_back(allocate(session.context, contents_[i].size()));
    fill(i);
    bindings_.buffers.at(i) = buffers_[i]();
    bindings_.offsets.at(i) = operands_[i].offset;
  }
}

void ReferenceCheck::fill(size_t operand) const {
  const std::vector<std::byte>& content = contents_[operand];
  check(session_.queue.enqueueWriteBuffer(buffers_[operand], CL_TRUE, 0, content.size(), content.data()),
        "write a buffer");
}

Verdict ReferenceCheck::run(const Runnable& runnable) const {
  const std::vector<std::byte>& before = contents_.back();
  std::vector<std::byte> output(before.size());
  for (size_t i = 0; i < operands_.size(); ++i) {
    if (operands_[i].overwritten || i + 1 == operands_.size()) fill(i);
  }
  runnable(bindings_);
  check(session_.queue.enqueueReadBuffer(buffers_.back(), CL_TRUE, 0, output.size(), output.data()), "read the result");

  Verdict verdict;
  const size_t bytes = operands_.back().element_bytes(precision_);
  const int64_t offset = bindings_.offsets.at(buffers_.size() - 1);
  for (const ExpectedValue& expected : expectation_.values) {
    const size_t at = static_cast<size_t>(offset + expected.index) * bytes;
    verdict.judge(expected, operands_.back().decode(precision_, &output[at]), precision_, rigour_);
    std::copy_n(&before[at], bytes, &output[at]);
  }
  const auto stray = std::ranges::mismatch(output, before).in1;
  if (stray != output.end() && verdict.fault.empty()) {
    verdict.fault = concat("element ", (stray - output.begin()) / static_cast<int64_t>(bytes) - offset,
                           " lies outside the result, but was written");
  }
  return verdict;
}

}  // namespace hone::tuner
