#include "kernels/gemm/epilogue.hpp"

#include <numbers>

#include "kernels/common/divisor.hpp"

namespace hone::kernels::gemm {
namespace {

// NVIDIA's tanh is right to 2^-11, which is so many times what a sum of floats is allowed.
constexpr double kRoughTanh = 256;

}  // namespace

std::vector<Argument> Result::arguments() const {
  using A = Argument;
  std::vector all = {A::buffer(2), A::offset(2), A::int32(ld), A::int64(stride)};
  if (bias != kNoBias) all.insert(all.end(), {A::buffer(3), A::offset(3), A::int64(bias_stride)});
  if (image_stride != 0) all.insert(all.end(), {divisor_argument(ld), A::int64(image_stride - ld)});
  if (nesting) {
    all.push_back(divisor_argument(nesting->inner_batch));
    for (const int64_t skip : nesting->skips) all.push_back(A::int64(skip));
  }
  return all;
}

std::string Result::options(Precision kernel) const {
  constexpr std::array biases = {"", " -DBIAS_PER_ROW", " -DBIAS_PER_COLUMN"};
  return formatted("{}{}{}{}{}{}", biases.at(bias), activation_option(without_gate(activation)),
                   is_gate(activation) ? " -DGATED" : "", type != kernel ? " -DFLOAT_C" : "",
                   image_stride != 0 ? " -DFOLDED" : "", nesting ? " -DNESTED" : "");
}

const char* activation_option(Activation activation) {
  constexpr std::array options = {"", " -DACTIVATION_RELU", " -DACTIVATION_GELU", " -DACTIVATION_SILU"};
  return options.at(activation);
}

ExpectedValue activated(ExpectedValue sum, Activation activation, Precision precision) {
  const double x = sum.value.real();
  if (activation == kRelu) sum.value = std::max(x, 0.0);
  if (activation == kIdentity || activation == kRelu) return sum;
  sum.value = activation == kSilu
                  ? x / (1 + std::exp(-x))
                  : x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
  sum.magnitude += std::abs(x) * (element_bytes(precision) == 2 ? kRoughTanh : 1);
  return sum;
}

}  // namespace hone::kernels::gemm
