#include "kernels/instructions/instructions.hpp"

#include "kernels/common/options.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels {

Settings Instruction::with_shape(Settings macros) const {
  macros.set("WAVE", wave);
  macros.set("UNIT_LEFT", left);
  macros.set("UNIT_RIGHT", right);
  macros.set("UNIT_K", depth);
  return macros;
}

Probe Instruction::probe() const {
  using namespace sources;
  return {.features = feature(),
          .vendor = vendor,
          .program = {{common_types, layout, instructions_fragments, instructions_probe},
                      build_options(precision, with_shape({{"LOCAL_ELEMENTS", (left + right) * depth}}))},
          .precision = precision,
          .group_size = wave,
          .tuner_only = true};
}

std::span<const Instruction> instructions() {
  using namespace sources;
  using enum Precision;
  static constexpr std::array<Instruction, 16> kAll = {{
      {"wmma_rdna3", "AMD", f16, instructions_wmma_rdna3, 32, 16, 16, 16},
      {"wmma_rdna3", "AMD", bf16, instructions_wmma_rdna3, 32, 16, 16, 16},
      {"wmma_rdna4", "AMD", f16, instructions_wmma_rdna4, 32, 16, 16, 16},
      {"wmma_rdna4", "AMD", bf16, instructions_wmma_rdna4, 32, 16, 16, 16},
      {"mfma", "AMD", f16, instructions_mfma, 64, 16, 16, 16},
      {"mfma", "AMD", bf16, instructions_mfma, 64, 16, 16, 16},
      {"mfma", "AMD", f32, instructions_mfma, 64, 16, 16, 4},
      {"mfma", "AMD", f64, instructions_mfma, 64, 16, 16, 4},
      {"xmx8", "Intel", f16, instructions_xmx, 8, 8, 8, 16},
      {"xmx8", "Intel", bf16, instructions_xmx, 8, 8, 8, 16},
      {"xmx16", "Intel", f16, instructions_xmx, 16, 8, 16, 16},
      {"xmx16", "Intel", bf16, instructions_xmx, 16, 8, 16, 16},
      {"mma_turing", "NVIDIA", f16, instructions_mma_turing, 32, 16, 8, 8},
      {"mma_ampere", "NVIDIA", f16, instructions_mma_ampere, 32, 16, 8, 16},
      {"mma_ampere", "NVIDIA", bf16, instructions_mma_ampere, 32, 16, 8, 16},
      {"mma_ampere", "NVIDIA", f64, instructions_mma_ampere, 32, 8, 8, 4},
  }};
  return kAll;
}

const Instruction* find_instruction(std::string_view name, Precision precision) {
  const auto found = std::ranges::find_if(
      instructions(), [&](const Instruction& each) { return each.name == name && each.precision == precision; });
  return found != instructions().end() ? &*found : nullptr;
}

}  // namespace hone::kernels
