#include "tuner/measure/reference_check.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace hone::tuner {
namespace {

constexpr int64_t kGuardElements = 4096;

double scattered(uint64_t key) {
  key = (key + 1) * 0x9e3779b97f4a7c15U;
  key = (key ^ (key >> 29U)) * 0xbf58476d1ce4e5b9U;
  return static_cast<double>((key ^ (key >> 32U)) >> 11U) * 0x1p-52 - 1;
}

Number rounded(ElementType type, Number value) {
  std::array<std::byte, sizeof(Number)> element{};
  encode(type, value, element.data());
  return decode(type, element.data());
}

std::string number_in_words(Number value) {
  const auto part = [](double x) { return std::isfinite(x) ? to_significant_digits(x, 7) : x; };
  return value.imag() == 0 ? formatted("{}", part(value.real()))
                           : formatted("({}, {})", part(value.real()), part(value.imag()));
}

}  // namespace

Number test_value(ElementType type, size_t operand, int64_t index) {
  const uint64_t key = 2 * (static_cast<uint64_t>(index % kTestDataPeriod) + operand * kTestDataPeriod);
  return rounded(type, precision_of(type) ? Number(scattered(key), scattered(key + 1)) : 50 * (scattered(key) + 1));
}

std::span<const ExpectedValue> values_of(const Expectation& expectation, std::span<const Operand> operands,
                                         size_t operand) {
  if (!operands[operand].is_written()) return {};
  const auto output = static_cast<size_t>(std::ranges::count_if(operands.first(operand), &Operand::is_written));
  const auto first = std::ranges::lower_bound(expectation.values, output, {}, &ExpectedValue::output);
  const auto last = std::ranges::upper_bound(expectation.values, output, {}, &ExpectedValue::output);
  return {first, last};
}

std::array<Scalars, 2> test_scalars(Precision precision) {
  const double imaginary = is_complex(precision) ? 0.5 : 0;
  return {{{{1.25, imaginary}, 0}, {{-0.75, imaginary}, {0.5, -imaginary}}}};
}

void judge_element(const ExpectedValue& expected, Number actual, ElementType type, const Rigour& rigour,
                   Verdict& verdict) {
  const Precision precision = precision_of(type).value_or(Precision::f64);
  // Sums in half precision are so coarse that the usual margin would let a missing term through.
  const double margin = rigour.sums == Precision::f16 ? 4 : 32;
  const double underflow = precision == Precision::f16 ? 0x1p-23 : 0;
  const double tolerance = margin * unit_roundoff(rigour.sums) * expected.magnitude +
                           2 * unit_roundoff(precision) * std::min(std::abs(expected.value), expected.magnitude) +
                           underflow;
  // Such an element may hold anything.
  if (expected.magnitude == HUGE_VAL) return;
  const double difference = std::abs(actual - expected.value);
  verdict.error =
      std::isnan(difference)
          ? HUGE_VAL
          : std::max(verdict.error, difference / std::max(expected.magnitude, std::numeric_limits<double>::min()));
  if (!(difference <= tolerance) && verdict.fault.empty()) {
    verdict.fault =
        formatted("element {} is {}, not {}", expected.index, number_in_words(actual), number_in_words(expected.value));
  }
}

ReferenceCheck::ReferenceCheck(const Session& session, const Routine& routine, const Problem& problem,
                               const Scalars& scalars, const Rigour& rigour)
    : session_(session), rigour_(rigour), operands_(routine.operands(problem)), bindings_{{}, scalars} {
  const auto value_at = [&](size_t operand, int64_t index) {
    const ElementType type = operands_[operand].type;
    return rounded(type,
                   routine.conditioned(problem, operand, index, test_value(type, operand, index + kTestDataPeriod)));
  };
  const auto put = [&](size_t operand, int64_t index, Number value) {
    const Operand& placed = operands_[operand];
    encode(placed.type, value,
           &contents_[operand][static_cast<size_t>(placed.offset + index) * element_bytes(placed.type)]);
    return value;
  };
  for (size_t i = 0; i < operands_.size(); ++i) {
    const Operand& operand = operands_[i];
    // All bits set make a NaN in every precision.
    contents_.emplace_back(operand.end_in_bytes() + kGuardElements * element_bytes(operand.type), std::byte{0xff});
    for (int64_t at = -operand.offset; !rigour.reads_sparingly && at < operand.extent + kGuardElements; ++at)
      put(i, at, value_at(i, at));
  }
  // Whatever the reference reads becomes data.
  expectation_ = routine.expect(
      problem, scalars, [&](size_t operand, int64_t index) { return put(operand, index, value_at(operand, index)); },
      HUGE_VAL);
  for (size_t i = 0; i < operands_.size(); ++i) {
    buffers_.push_back(allocate(session.context, contents_[i].size()));
    bindings_.operands.push_back({buffers_[i](), operands_[i].offset});
  }
}

void ReferenceCheck::fill(size_t operand) const {
  const std::vector<std::byte>& content = contents_[operand];
  check(session_.queue.enqueueWriteBuffer(buffers_[operand], CL_TRUE, 0, content.size(), content.data()),
        "write a buffer");
}

void ReferenceCheck::judge(size_t operand, std::span<const ExpectedValue> values, Verdict& verdict) const {
  const Operand& placed = operands_[operand];
  const std::vector<std::byte>& before = contents_[operand];
  std::vector<std::byte> after(before.size());
  check(session_.queue.enqueueReadBuffer(buffers_[operand], CL_TRUE, 0, after.size(), after.data()), "read the result");
  const size_t bytes = element_bytes(placed.type);
  for (const ExpectedValue& expected : values) {
    const size_t at = static_cast<size_t>(placed.offset + expected.index) * bytes;
    judge_element(expected, decode(placed.type, &after[at]), placed.type, rigour_, verdict);
    std::copy_n(&before[at], bytes, &after[at]);
  }
  if (verdict.fault.empty() && std::memcmp(after.data(), before.data(), after.size()) != 0) {
    const auto stray = std::ranges::mismatch(after, before).in1 - after.begin();
    verdict.fault = formatted("element {} lies outside the result, but was written",
                              stray / static_cast<int64_t>(bytes) - placed.offset);
  }
}

Verdict ReferenceCheck::run(const Runnable& runnable) const {
  for (size_t i = 0; i < operands_.size(); ++i) fill(i);
  runnable(bindings_);
  Verdict verdict;
  for (size_t i = 0; i < operands_.size() && verdict.fault.empty(); ++i) {
    judge(i, values_of(expectation_, operands_, i), verdict);
    if (!verdict.fault.empty()) verdict.fault = formatted("in {}, {}", operands_[i].name, verdict.fault);
  }
  return verdict;
}

}  // namespace hone::tuner
