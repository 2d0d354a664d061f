#include "kernels/speeds/benchmarks.hpp"

#include <bit>

#include "core/traits.hpp"
#include "kernels/common/options.hpp"
#include "kernels/instructions/instructions.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::speeds {
namespace {

constexpr int64_t kItemsPerUnit = 1024, kVectorBytes = 16;
// As in speeds.cl and matrix.cl.
constexpr double kChains = 64, kInstructions = 8;

ProgramSource plain_program(Precision precision) {
  return {{sources::common_types, sources::speeds_speeds}, build_options(precision)};
}

auto launcher(ProgramSource program, std::string_view kernel, int64_t items, int64_t group_size, int64_t bytes) {
  return [=, program = std::move(program)](int64_t rounds) {
    using A = Argument;
    return Launch{program,
                  kernel,
                  items / group_size,
                  group_size,
                  {A::buffer(0), A::buffer(1), A::int32(bytes / kVectorBytes), A::int32(rounds)}};
  };
}

}  // namespace

int64_t data_bytes(const Device& device) {
  const int64_t megabytes = std::clamp<int64_t>(8 * Traits(device).compute_units, 32, 512);
  const int64_t most = std::min({megabytes << 20U, device.max_buffer_bytes / 2, device.global_bytes / 16});
  return static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(most)));
}

std::vector<Benchmark> benchmarks(const Device& device) {
  const auto group =
      static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(std::min<int64_t>(256, device.max_group_size))));
  const int64_t items = std::min(Traits(device).compute_units * kItemsPerUnit, kResultBytes / 4);
  const int64_t pass = 4 * kVectorBytes * items;
  const ProgramSource f32 = plain_program(Precision::f32);
  const auto streaming = [&](int64_t Speeds::*speed, int64_t bytes) {
    return Benchmark{speed, launcher(f32, "stream", items, group, bytes), static_cast<double>(bytes)};
  };
  const auto multiplying = [&](int64_t Speeds::*speed, Precision precision) {
    return Benchmark{speed, launcher(plain_program(precision), "peak", items, group, 0),
                     2 * kChains * static_cast<double>(items)};
  };
  std::vector all = {
      Benchmark{&Speeds::latency_ns, launcher(f32, "chase", 1, 1, std::min<int64_t>(data_bytes(device), 256 << 10))},
      multiplying(&Speeds::f32_gflops, Precision::f32)};
  if (pass <= data_bytes(device)) {
    all.push_back(streaming(&Speeds::memory_gbps, data_bytes(device) / pass * pass));
    // 64 KB for each compute unit, which the shared cache of most GPUs has.
    all.push_back(streaming(&Speeds::cache_gbps, pass));
  }
  if (device.has_fp64) all.push_back(multiplying(&Speeds::f64_gflops, Precision::f64));
  const auto instruction = std::ranges::find_if(instructions(), [&](const Instruction& each) {
    return each.precision == Precision::f16 && device.has(each.feature());
  });
  if (instruction == instructions().end()) return all;
  ProgramSource program = instruction->probe().program;
  program.parts.back() = sources::speeds_matrix;
  const int64_t waves = items / instruction->wave;
  const auto each = static_cast<double>(instruction->left * instruction->right * instruction->depth);
  all.push_back({&Speeds::matrix_gflops, launcher(program, "peak", items, instruction->wave, 0),
                 2 * kInstructions * each * static_cast<double>(waves)});
  return all;
}

Launch idle_launch() { return {plain_program(Precision::f32), "idle", 1, 1, {Argument::buffer(0)}}; }

}  // namespace hone::kernels::speeds
