#include "kernels/common/features.hpp"

#include <algorithm>
#include <vector>

#include "kernels/common/options.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels {
namespace {

constexpr std::string_view kLocal96 = "local_96k";
constexpr std::string_view kLocal224 = "local_224k";

}  // namespace

std::string_view matrix_feature(Precision precision) {
  switch (precision) {
    case Precision::f16: return "matrix_f16";
    case Precision::bf16: return "matrix_bf16";
    case Precision::f64: return "matrix_f64";
    default: return {};
  }
}

std::span<const Probe> probes() {
  using namespace sources;
  const auto matrix = [](Precision precision) {
    return Probe{matrix_feature(precision),
                 "NVIDIA",
                 {{common_types, common_matrix, common_probes}, build_options(precision, {{"PROBE_MATRIX", 1}})}};
  };
  static const std::vector<Probe> all = {
      {kAsyncCopy,
       "NVIDIA",
       {{common_types, common_async_copy, common_probes}, build_options(Precision::f32, {{"PROBE_ASYNC_COPY", 1}})}},
      {kLocal96, "NVIDIA", {{common_probes}, "-DPROBE_LOCAL_KB=96"}},
      {kLocal224, "NVIDIA", {{common_probes}, "-DPROBE_LOCAL_KB=224"}},
      {kRegisterLimit, "NVIDIA", {{common_probes}, "-DPROBE_REGISTER_LIMIT" + register_limit_option(128)}},
      matrix(Precision::f16),
      matrix(Precision::bf16),
      matrix(Precision::f64),
  };
  return all;
}

int64_t usable_local_bytes(const Device& device) {
  if (device.has(kLocal224)) return int64_t{224} * 1024;
  return std::max(device.local_bytes, device.has(kLocal96) ? int64_t{96} * 1024 : 0);
}

std::string register_limit_option(int64_t registers) { return concat(" -cl-nv-maxrregcount=", registers); }

}  // namespace hone::kernels
