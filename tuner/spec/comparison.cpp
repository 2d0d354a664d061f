#include "tuner/spec/comparison.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

namespace hone::spec {
namespace {

// As in KTT, a relative comparison forgives an error up to this, though here only one that rounding explains.
constexpr double kNegligibleError = 1e-4;
// numpy.allclose's rtol.
constexpr double kAllCloseShare = 1e-5;
// Answers with so many unused exponents between them, such as values and a mask of -1e30, are of different kinds.
constexpr size_t kGapBetweenKinds = 20;
constexpr size_t kExponents = 2048, kExponentBias = 1023;

// Most outputs are floats, and have millions of elements.
double value_at(ElementType type, std::span<const std::byte> elements, size_t index) {
  if (type != ElementType::f32) return decode(type, &elements[index * element_bytes(type)]).real();
  float value = 0;
  std::memcpy(&value, &elements[index * sizeof value], sizeof value);
  return value;
}

// Zero has the first, and infinities and NaN the last.
size_t exponent_of(double value) { return std::bit_cast<uint64_t>(value) >> 52U & (kExponents - 1); }

// Each kind gets its lower quartile, so that neither outliers nor a wide range loosen the check of the small answers.
std::vector<double> magnitudes_by_exponent(std::span<const size_t> counts) {
  std::vector<double> magnitudes(kExponents);
  for (size_t first = 1; first + 1 < kExponents; ++first) {
    if (counts[first] == 0) continue;
    size_t last = first;
    for (size_t next = first; next + 1 < kExponents && next <= last + kGapBetweenKinds; ++next) {
      if (counts[next] > 0) last = next;
    }
    const size_t total = std::reduce(&counts[first], &counts[last + 1]);
    size_t quartile = first;
    for (size_t below = counts[first]; 4 * below < total; below += counts[quartile]) ++quartile;
    const double magnitude = std::ldexp(2.0, static_cast<int>(quartile) - static_cast<int>(kExponentBias));
    std::fill(&magnitudes[first], &magnitudes[last + 1], magnitude);
    first = last;
  }
  // A zero may be what is left of the smallest kind, unless that is rare or itself a mask.
  constexpr size_t kLeastExponentOfAMask = kExponentBias + 24;
  const auto smallest = std::find_if(magnitudes.begin() + 1, magnitudes.begin() + kLeastExponentOfAMask,
                                     [](double magnitude) { return magnitude > 0; });
  const size_t nonzero = std::reduce(counts.begin() + 1, counts.end() - 1);
  if (smallest != magnitudes.begin() + kLeastExponentOfAMask && 100 * nonzero >= counts[0]) magnitudes[0] = *smallest;
  return magnitudes;
}

// Of two integers whose bytes differ. Those of 64 bits can differ by less than a double shows.
double integer_error(double actual, double expected) { return std::max(std::abs(actual - expected), 1.0); }

}  // namespace

Answer::Answer(const KernelArgument& output, std::vector<std::byte> elements)
    : output_(&output), elements_(std::move(elements)) {
  std::vector<size_t> counts(kExponents);
  const size_t count = elements_.size() / element_bytes(output.type);
  for (size_t i = 0; i < count; ++i) ++counts[exponent_of(value_at(output.type, elements_, i))];
  magnitudes_ = magnitudes_by_exponent(counts);
}

double Answer::magnitude_near(double expected) const { return std::abs(expected) + magnitudes_[exponent_of(expected)]; }

double Answer::allowance(size_t element, double expected) const {
  const double threshold = output_->tolerance.threshold;
  switch (output_->tolerance.method) {
    case Tolerance::Method::relative:
      return std::max(threshold * std::abs(expected),
                      std::min(kNegligibleError, rounding_allowance(output_->type) * magnitude_near(expected)));
    case Tolerance::Method::scaled: return threshold * magnitude_near(expected);
    case Tolerance::Method::all_close: {
      // A pair is a complex number.
      const double other = output_->lanes == 2 ? value_at(output_->type, elements_, element ^ 1U) : 0;
      const double size = other != 0 && std::isfinite(other) ? std::hypot(expected, other) : std::abs(expected);
      return threshold + (precision_of(output_->type) ? kAllCloseShare * size : 0);
    }
    default: return threshold;
  }
}

void Answer::judge(std::span<const std::byte> result, std::span<const std::byte> before,
                   tuner::Verdict& verdict) const {
  if (std::memcmp(result.data(), elements_.data(), result.size()) == 0) return;
  const ElementType type = output_->type;
  const size_t bytes = element_bytes(type);
  const bool is_integer = !precision_of(type);
  const bool is_summed = output_->tolerance.method == Tolerance::Method::summed;
  double summed_error = 0;
  for (size_t i = 0; i < result.size() / bytes && (verdict.fault.empty() || verdict.is_rounding); ++i) {
    if (is_integer && std::memcmp(&result[i * bytes], &elements_[i * bytes], bytes) == 0) continue;
    const double actual = value_at(type, result, i);
    const double expected = value_at(type, elements_, i);
    if (!is_integer && (actual == expected || (std::isnan(actual) && std::isnan(expected)))) continue;
    const bool is_finite = std::isfinite(actual) && std::isfinite(expected);
    const double error = is_integer ? integer_error(actual, expected) : std::abs(actual - expected);
    const double scale = magnitude_near(expected);
    if (is_finite && error > verdict.error * scale && scale > 0) verdict.error = error / scale;
    summed_error += error;
    if (is_finite && (is_summed ? summed_error : error) <= allowance(i, expected)) continue;

    verdict.is_rounding = is_finite && error <= rounding_allowance(type) * scale;
    if (!verdict.fault.empty()) continue;
    const bool is_untouched = !before.empty() && std::memcmp(&result[i * bytes], &before[i * bytes], bytes) == 0;
    verdict.fault =
        formatted("element {} of {} is {:.9g}, not {:.9g}{}{}", i, excerpt(output_->name), actual, expected,
                  is_summed ? ", which takes the summed error past its threshold" : "", is_untouched ? kUntouched : "");
  }
}

bool Answer::accepts(std::span<const std::byte> result) const {
  tuner::Verdict verdict;
  judge(result, {}, verdict);
  return verdict.fault.empty();
}

std::string Answer::weakness(std::span<const std::byte> before) const {
  const size_t count = elements_.size() / element_bytes(output_->type);
  size_t nans = 0;
  size_t zeros = 0;
  for (size_t i = 0; i < count && nans + zeros == i; ++i) {
    const double value = value_at(output_->type, elements_, i);
    nans += std::isnan(value) ? 1 : 0;
    zeros += value == 0 ? 1 : 0;
  }
  const std::string answers = formatted("the answers for {}", excerpt(output_->name));
  if (nans > 0 && nans + zeros == count) return answers + (zeros == 0 ? " are all NaN" : " are all NaN or 0");
  // A user who gives zeros as the answer for a buffer that held something else is tuning a kernel that clears it.
  if (zeros == count) return output_->answer && !accepts(before) ? "" : answers + " are all 0";
  if (accepts(std::vector<std::byte>(elements_.size())))
    return answers + " are so small that 0 is within the tolerance";
  return accepts(before) ? answers + " are what it held before the call" : "";
}

}  // namespace hone::spec
