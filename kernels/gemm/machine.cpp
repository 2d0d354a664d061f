#include "kernels/gemm/machine.hpp"

#include <cmath>

#include "core/traits.hpp"

namespace hone::kernels::gemm {
namespace {

// It stands for every GPU. A tuned device corrects it by its own measurements.
constexpr Machine kH100 = {.launch_cycles = 3000,
                           .enqueue_cycles = 12'000,
                           .streamed_bytes = 20,
                           .handoff_cycles = 2000,
                           .round_cycles = 600,
                           .round_bytes = 12'000,
                           .scalar_copy_pace = 0.045,
                           .scalar_copy_bytes = 0.5,
                           .fma_from_local = {.peak = 128, .per_operand = 1.5, .per_step = 4},
                           .fma_from_global = {.peak = 128, .per_operand = 2},
                           .fma_on_few_columns = {.peak = 64, .per_step = 2},
                           .mma_16_bits = {.peak = 1900, .per_operand = 16},
                           .mma_64_bits = {.peak = 140, .per_operand = 4},
                           .staged_16_bits = {.peak = 1000, .per_operand = 16},
                           .staged_wider = {.peak = 128, .per_operand = 16},
                           .wgmma = {.peak = 2000},
                           .wgmma_on_64_rows = {.peak = 1400},
                           .packed_vectors = {.peak = 2},
                           .streamed_vectors = {.peak = 1},
                           .async_transposing = {.bytes = 52},
                           .through_registers = {.bytes = 52, .pass_cycles = 550},
                           .staged_panels = {.bytes = 40, .pass_cycles = 550},
                           .from_global = {.bytes = 40},
                           .thin_vectors = {.bytes = 40, .pass_cycles = 500},
                           .thin_elements = {.bytes = 30, .pass_cycles = 500},
                           .async_chunks = {.bytes = 48, .pass_cycles = 250},
                           .async_elements = {.bytes = 40, .pass_cycles = 250, .pace = 0.97},
                           .gathered_shorts = {.bytes = 12, .pass_cycles = 1000, .pace = 0.5},
                           // The setup makes the tensor maps.
                           .tma = {.bytes = 56, .pass_cycles = 200, .start_cycles = 600, .setup_cycles = 2200},
                           .packing = {.bytes = 6},
                           .streaming = {.bytes = 12, .pass_cycles = 0}};

// Its threads take long to wake, and no queue hides that.
constexpr Machine kCpu = [] {
  Machine machine = kH100;
  machine.launch_cycles = 30'000;
  machine.enqueue_cycles = 0;
  return machine;
}();

}  // namespace

const Machine& machine_of(const Device& device) { return device.is_cpu() ? kCpu : kH100; }

double TileWork::multiply_adds(const Machine& machine) const {
  const ArithmeticCost& cost = machine.*arithmetic;
  const auto sums = static_cast<double>(item_m * item_n);
  const double pace =
      cost.peak * sums / (sums + cost.per_operand * static_cast<double>(item_m + item_n) + cost.per_step);
  return scale * pace * (machine.*loads).pace * (1 - machine.scalar_copy_pace * static_cast<double>(scalar_copies));
}

double TileWork::loaded_bytes(const Machine& machine) const {
  return (machine.*loads).bytes / (1 + machine.scalar_copy_bytes * static_cast<double>(scalar_copies));
}

double launch_cycles(const Device& device, double bytes) {
  const Machine& machine = machine_of(device);
  return machine.launch_cycles + bytes / machine.streamed_bytes / static_cast<double>(Traits(device).cores);
}

double longer_of(double one, double other) {
  return std::sqrt(std::sqrt(one * one * one * one + other * other * other * other));
}

double call_cycles(const Device& device, size_t launches, double device_cycles) {
  return longer_of(device_cycles, machine_of(device).enqueue_cycles * static_cast<double>(launches));
}

}  // namespace hone::kernels::gemm
