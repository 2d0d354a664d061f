#include "kernels/common/features.hpp"

#include <algorithm>
#include <vector>

#include "kernels/common/options.hpp"
#include "kernels/instructions/instructions.hpp"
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
    case Precision::c64: return "matrix_c64";
    default: return {};
  }
}

std::string_view warpgroup_feature(Precision precision) {
  return precision == Precision::f16 ? "warpgroup_f16" : precision == Precision::bf16 ? "warpgroup_bf16" : "";
}

std::span<const Probe> probes() {
  static const std::vector<Probe> all = [] {
    using namespace sources;
    std::vector<Probe> list;
    // Each of these has all that the next has, so a new GPU compiles only the first.
    const auto add_basics = [&](std::string features, int64_t local_kb, bool copies) {
      const Settings macros = {{"PROBE_LOCAL_KB", local_kb}, {"PROBE_ASYNC_COPY", copies}};
      ProgramSource program{{common_types, common_handoff, common_probes},
                            build_options(Precision::f32, macros) + register_limit_option(128)};
      if (copies) program.parts.insert(program.parts.begin() + 1, common_async_copy);
      list.push_back({std::move(features), "NVIDIA", std::move(program)});
    };
    add_basics(concat(kRegisterLimit, ' ', kHandoff, ' ', kAsyncCopy, ' ', kLocal96, ' ', kLocal224), 224, true);
    add_basics(concat(kRegisterLimit, ' ', kHandoff, ' ', kAsyncCopy, ' ', kLocal96), 96, true);
    add_basics(concat(kRegisterLimit, ' ', kHandoff, ' ', kLocal96), 96, false);
    add_basics(concat(kRegisterLimit), 1, false);

    for (const Precision precision : {Precision::f16, Precision::bf16}) {
      const Settings macros = {{"PROBE_WARPGROUP", 1}, {"LOCAL_BYTES", kWarpgroupLocalBytes}};
      list.push_back({concat(warpgroup_feature(precision), ' ', matrix_feature(precision)),
                      "NVIDIA",
                      {{common_types, common_matrix, common_hopper, common_probes}, build_options(precision, macros)},
                      precision,
                      128});
    }
    for (const Precision precision : {Precision::f16, Precision::bf16, Precision::f64, Precision::c64}) {
      list.push_back({std::string(matrix_feature(precision)),
                      "NVIDIA",
                      {{common_types, common_matrix, common_probes},
                       build_options(real_precision(precision), {{"PROBE_MATRIX", 1}})},
                      precision});
    }
    for (const Instruction& instruction : instructions()) list.push_back(instruction.probe());
    return list;
  }();
  return all;
}

int64_t usable_local_bytes(const Device& device) {
  if (device.has(kLocal224)) return int64_t{224} * 1024;
  return std::max(device.local_bytes, device.has(kLocal96) ? int64_t{96} * 1024 : 0);
}

std::string register_limit_option(int64_t registers) { return concat(" -cl-nv-maxrregcount=", registers); }

}  // namespace hone::kernels
