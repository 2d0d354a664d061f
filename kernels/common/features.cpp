#include "kernels/common/features.hpp"

#include <algorithm>
#include <vector>

#include "kernels/common/options.hpp"
#include "kernels/common/tensor_map.hpp"
#include "kernels/instructions/instructions.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels {
namespace {

constexpr std::string_view kLocal96 = "local_96k";
constexpr std::string_view kLocal224 = "local_224k";
// What a kernel declares beside its tiles, rounded up to their alignment.
constexpr int64_t kBytesForHandoff = 128;

Probe basics_probe(std::initializer_list<std::string_view> features) {
  const auto has = [&](std::string_view feature) { return std::ranges::count(features, feature) > 0; };
  const Settings macros = {{"PROBE_LOCAL_KB", has(kLocal224)  ? 224
                                              : has(kLocal96) ? 96
                                                              : 1},
                           {"PROBE_HANDOFF", has(kHandoff)},
                           {"PROBE_INTEGER_DOT", has(kIntegerDot)},
                           {"PROBE_ASYNC_COPY", has(kAsyncCopy)}};
  ProgramSource program{{sources::common_types}, build_options(Precision::f32, macros)};
  if (has(kAsyncCopy)) program.parts.push_back(sources::common_async_copy);
  if (has(kIntegerDot)) program.parts.push_back(sources::common_integer_dot);
  if (has(kHandoff)) program.parts.push_back(sources::common_handoff);
  program.parts.push_back(sources::common_probes);
  if (has(kRegisterLimit)) program.options += register_limit_option(128);
  return {join(features, " "), "NVIDIA", std::move(program)};
}

}  // namespace

std::string matrix_feature(Precision precision) { return formatted("matrix_{}", name(precision)); }

std::string_view warpgroup_feature(Precision precision) {
  return precision == Precision::f16 ? "warpgroup_f16" : precision == Precision::bf16 ? "warpgroup_bf16" : "";
}

int64_t warpgroup_registers(int64_t resident_items) {
  return std::min<int64_t>(512 / ceil_div(resident_items / 32, 4) / 8 * 8, 255);
}

std::span<const Probe> probes() {
  static const std::vector<Probe> all = [] {
    using namespace sources;
    std::vector<Probe> list;
    // The first spares the newest GPUs the others, which each ask for one thing, so that lacking it costs no other.
    list.push_back(basics_probe({kRegisterLimit, kHandoff, kIntegerDot, kAsyncCopy, kLocal96, kLocal224}));
    for (const std::string_view feature : {kRegisterLimit, kHandoff, kIntegerDot, kAsyncCopy, kLocal96, kLocal224})
      list.push_back(basics_probe({feature}));
    for (const Precision precision : {Precision::f16, Precision::bf16}) {
      const Settings macros = {{"PROBE_WARPGROUP", 1}, {"LOCAL_BYTES", kWarpgroupLocalBytes}};
      list.push_back({formatted("{} {}", warpgroup_feature(precision), matrix_feature(precision)),
                      "NVIDIA",
                      {{common_types, common_matrix, common_hopper, common_probes}, build_options(precision, macros)},
                      precision,
                      128});
      list.back().members = tensor_map({.line_length = 8, .lines = 2, .ld = 8, .box_lines = 64});
    }
    for (const Precision precision : kPrecisions) {
      const bool is_widened = real_precision(precision) == Precision::f32;
      list.push_back(
          {matrix_feature(precision),
           "NVIDIA",
           {{common_types, common_matrix, common_probes},
            build_options(real_precision(precision), {{is_widened ? "PROBE_FAST_MATRIX" : "PROBE_MATRIX", 1}})},
           precision});
    }
    for (const Instruction& instruction : instructions()) list.push_back(instruction.probe());
    return list;
  }();
  return all;
}

int64_t usable_local_bytes(const Device& device) {
  if (device.has(kLocal224)) return int64_t{224} * 1024;
  if (device.has(kLocal96)) return std::max(device.local_bytes, int64_t{96} * 1024);
  return device.local_bytes - (device.has(kHandoff) ? kBytesForHandoff : 0);
}

std::string register_limit_option(int64_t registers) { return formatted(" -cl-nv-maxrregcount={}", registers); }

}  // namespace hone::kernels
