#include "kernels/gemm/machine.hpp"

#include <cmath>

#include "core/traits.hpp"

namespace hone::kernels::gemm {
namespace {

// A cycle is one of the H100's, on any device.
// What the benchmarks of kernels/speeds find there, with its 132 compute units.
constexpr Speeds kH100Speeds = {.enqueue_ns = 4870,
                                .launch_ns = 1330,
                                .latency_ns = 152,
                                .memory_gbps = 3000,
                                .cache_gbps = 12600,
                                .f32_gflops = 65500,
                                .f64_gflops = 30000,
                                .matrix_gflops = 481000};
constexpr double kH100Units = 132;

constexpr Machine kH100 = {
    .launch_cycles = 3000,
    .enqueue_cycles = 12'000,
    .setup_cycles = 5400,
    .streamed_bytes = 20,
    .memory_bytes = 13,
    .handoff_cycles = 2000,
    .round_cycles = 600,
    .round_bytes = 12'000,
    .slice_cycles = 320,
    .view_cycles = 310,
    .viewed_line_cycles = 1.75,
    .scalar_copy_pace = 0.045,
    .scalar_copy_bytes = 0.5,
    .fma_from_local = {.peak = 128, .per_operand = 1.5, .per_step = 4},
    .fma_from_global = {.peak = 128, .per_operand = 2},
    .fma_on_few_columns = {.peak = 64, .per_step = 2},
    .decoding = {.peak = 86, .per_operand = 2.2, .per_step = 4},
    .mma_16_bits = {.peak = 1830, .per_operand = 14},
    .mma_64_bits = {.peak = 137, .per_operand = 0.1},
    .staged_16_bits = {.peak = 1000, .per_operand = 16},
    .staged_wider = {.peak = 128, .per_operand = 16},
    .wgmma = {.peak = 2330, .per_operand = 20},
    .wgmma_decoding = {.peak = 4700, .per_step = 365},
    .packed_vectors = {.peak = 2},
    .streamed_vectors = {.peak = 1.7},
    .decoded_vectors = {.peak = 1},
    .async_transposing = {.bytes = 52},
    .through_registers =
        {.bytes = 19, .pass_cycles = 1300, .start_cycles = 1800, .latency_cycles = 1900, .piecemeal_slowdown = 1.65},
    .staged_panels = {.bytes = 40, .pass_cycles = 550},
    .from_global = {.bytes = 40},
    .thin_vectors = {.bytes = 40, .pass_cycles = 500},
    .thin_elements = {.bytes = 30, .pass_cycles = 500},
    .async_chunks =
        {.bytes = 34, .pass_cycles = 200, .start_cycles = 2300, .latency_cycles = 860, .underfilled_share = 0.3},
    .async_elements = {.bytes = 32,
                       .pass_cycles = 200,
                       .pace = 0.4,
                       .start_cycles = 6500,
                       .latency_cycles = 860,
                       .underfilled_share = 0.3},
    .beside_64_bits =
        {.bytes = 55, .pass_cycles = 430, .start_cycles = 1900, .latency_cycles = 1300, .underfilled_share = 0.3},
    .gathered_shorts = {.bytes = 7.3, .pass_cycles = 1000, .pace = 0.17, .start_cycles = 1900},
    .tma = {.bytes = 58, .pass_cycles = 145, .start_cycles = 800, .latency_cycles = 1700, .is_detached = true},
    .tma_beside_view = {.bytes = 58, .start_cycles = 2300, .latency_cycles = 1700, .is_detached = true},
    .tma_for_each_tile = {.bytes = 75, .pass_cycles = 2100, .start_cycles = 7000},
    .packing = {.bytes = 6},
    .streaming = {.bytes = 12, .pass_cycles = 0}};

// Its threads take long to wake, and no queue hides that.
constexpr Machine kCpu = [] {
  Machine machine = kH100;
  machine.launch_cycles = 30'000;
  machine.enqueue_cycles = 0;
  machine.setup_cycles = 0;
  machine.memory_bytes = machine.streamed_bytes;
  return machine;
}();

Machine measured(const Speeds& speeds, double units, Precision precision) {
  const auto ratio = [&](int64_t Speeds::*which) {
    return speeds.*which > 0 ? static_cast<double>(speeds.*which) / static_cast<double>(kH100Speeds.*which) : 1;
  };
  const auto of_unit = [&](int64_t Speeds::*which) {
    return speeds.*which > 0 ? ratio(which) * kH100Units / units : 1;
  };
  Machine m = kH100;
  m.enqueue_cycles *= ratio(&Speeds::enqueue_ns);
  m.launch_cycles *= ratio(&Speeds::launch_ns);
  m.memory_bytes *= of_unit(&Speeds::memory_gbps);
  // Partial sums and copies outgrow a small cache.
  m.streamed_bytes *= std::sqrt(of_unit(&Speeds::memory_gbps) * of_unit(&Speeds::cache_gbps));
  for (double* wait : {&m.setup_cycles, &m.handoff_cycles, &m.round_cycles, &m.slice_cycles})
    *wait *= ratio(&Speeds::latency_ns);
  for (LoadCost* loads : {&m.async_transposing, &m.through_registers, &m.staged_panels, &m.from_global, &m.thin_vectors,
                          &m.thin_elements, &m.async_chunks, &m.async_elements, &m.beside_64_bits, &m.gathered_shorts,
                          &m.tma, &m.tma_beside_view, &m.tma_for_each_tile}) {
    loads->bytes *= of_unit(&Speeds::cache_gbps);
    for (double* wait : {&loads->pass_cycles, &loads->start_cycles, &loads->latency_cycles})
      *wait *= ratio(&Speeds::latency_ns);
  }
  const double plain = of_unit(needs_fp64(precision) ? &Speeds::f64_gflops : &Speeds::f32_gflops);
  for (ArithmeticCost* cost :
       {&m.fma_from_local, &m.fma_from_global, &m.fma_on_few_columns, &m.decoding, &m.mma_64_bits, &m.staged_wider})
    cost->peak *= plain;
  for (ArithmeticCost* cost : {&m.mma_16_bits, &m.staged_16_bits, &m.wgmma, &m.wgmma_decoding})
    cost->peak *= of_unit(&Speeds::matrix_gflops);
  return m;
}

}  // namespace

Machine machine_of(const Device& device, Precision precision) {
  const auto units = static_cast<double>(Traits(device).compute_units);
  Machine machine = device.is_cpu() ? kCpu : device.speeds ? measured(*device.speeds, units, precision) : kH100;
  machine.compute_units = units;
  return machine;
}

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

double longer_of(double one, double other) {
  return std::sqrt(std::sqrt(one * one * one * one + other * other * other * other));
}

double Machine::call(size_t launches, double device_cycles) const {
  return longer_of(device_cycles, enqueue_cycles * static_cast<double>(launches));
}

}  // namespace hone::kernels::gemm
