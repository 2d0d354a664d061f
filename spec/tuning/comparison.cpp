#include "spec/tuning/comparison.hpp"

#include <cstring>

namespace hone::spec {
namespace {

// As in KTT, a relative comparison forgives so small a difference.
constexpr double kNegligibleError = 1e-4;

// Most outputs are floats, and have millions of elements.
double value_at(ElementType type, const std::byte* element) {
  if (type != ElementType::f32) return decode(type, element).real();
  float value = 0;
  std::memcpy(&value, element, sizeof value);
  return value;
}

}  // namespace

double mean_magnitude(ElementType type, std::span<const std::byte> elements) {
  const size_t bytes = element_bytes(type);
  double sum = 0;
  for (size_t at = 0; at < elements.size(); at += bytes) {
    const double value = value_at(type, &elements[at]);
    sum += std::isfinite(value) ? std::abs(value) : 0;
  }
  return sum * static_cast<double>(bytes) / static_cast<double>(elements.size());
}

bool Comparison::is_tolerable(double actual, double expected) {
  const double threshold = output_.tolerance.threshold;
  // Integers of 64 bits can differ by less than a double shows.
  if (actual == expected) return precision_of(output_.type) || threshold > 0;
  if (!std::isfinite(actual) || !std::isfinite(expected)) return std::isnan(actual) && std::isnan(expected);
  const double error = std::abs(actual - expected);
  switch (output_.tolerance.method) {
    case Tolerance::Method::summed: return (summed_error_ += error) <= threshold;
    case Tolerance::Method::absolute: return error <= threshold;
    case Tolerance::Method::relative: return error <= std::max(kNegligibleError, threshold * std::abs(expected));
    default: return error <= threshold * (std::abs(expected) + magnitude_);
  }
}

void Comparison::judge(size_t offset, std::span<const std::byte> result, tuner::Verdict& verdict) {
  const std::byte* answer = &answer_[offset];
  if (std::memcmp(result.data(), answer, result.size()) == 0) return;
  const size_t bytes = element_bytes(output_.type);
  const bool is_integer = !precision_of(output_.type);
  for (size_t at = 0; at < result.size() && verdict.fault.empty(); at += bytes) {
    if (is_integer && std::memcmp(&result[at], answer + at, bytes) == 0) continue;
    const double actual = value_at(output_.type, &result[at]);
    const double expected = value_at(output_.type, answer + at);
    const double error = std::abs(actual - expected);
    if (const double scale = std::abs(expected) + magnitude_; error > verdict.error * scale && scale > 0)
      verdict.error = error / scale;
    if (is_tolerable(actual, expected)) continue;
    verdict.fault =
        concat("element ", (offset + at) / bytes, " of ", excerpt(output_.name), " is ", general(actual, 9), ", not ",
               general(expected, 9), summed_error_ > 0 ? ", which takes the summed error past its threshold" : "");
  }
}

}  // namespace hone::spec
