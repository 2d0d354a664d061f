// Bias, activation and mixed types on each of GEMM's kernels, and the stage that splits floats.
#include "database/selector.hpp"
#include "tests/kernels/kernel_bench.hpp"

namespace hone::test {
namespace {

void check_options(Device device, std::string_view config, Precision precision, std::string_view options,
                   std::initializer_list<std::string_view> shapes = {
                       "m=40 n=24 k=40", "m=19 n=9 k=521 batch=2 stride_bias=21 ldc=21 offset_a=1"}) {
  device.features.erase(std::string(kernels::kRegisterLimit));
  KernelBench bench;
  for (const std::string_view shape : shapes)
    CHECK(bench.is_right(device, gemm_problem(formatted("{} {}", shape, options), precision), Config::parse(config)));
}

constexpr std::string_view kSmallTiles =
    "tiled DEPTH=8 FILL=4 GROUP_M=8 GROUP_N=4 ITEM_M=2 ITEM_N=2 LANES_M=8 STAGES=2 VECTOR=4";

// What parts.cl makes of a 3 x k matrix A, which is the first thing in the scratch memory after the product's own
// needs.
std::vector<uint16_t> parts_of(std::vector<float> a, std::string_view settings) {
  const auto k = std::ssize(a) / 3;
  const Problem problem = gemm_problem(formatted("m=3 n=1 k={} {}", k, settings));
  Schedule schedule =
      gemm_family()
          .schedule(made_up_nvidia_gpu(), problem, Config::parse("parts CONSUMERS=2 STAGES=6 TILE_M=128"))
          .value();
  schedule.launches.resize(1);
  int64_t target = 0;
  std::memcpy(&target, schedule.launches[0].arguments.at(7).bytes.data(), sizeof target);

  const Session session(find_device(""));
  Programs programs(session.context, session.device, DiskCache(Path()));
  Launcher launcher(programs, session.queue);
  const cl::Buffer buffer = read_only_copy(session.context, std::as_writable_bytes(std::span(a)));
  launcher.enqueue(launcher.prepare(schedule, Precision::f32), {{{buffer()}, {buffer()}}, {}});
  std::vector<uint16_t> words(schedule.scratch_bytes / 2);
  session.queue.enqueueReadBuffer(cl::Buffer(launcher.scratch(), true), CL_TRUE, 0, 2 * words.size(), words.data());
  return {words.begin() + target, words.end()};
}

}  // namespace

TEST_SUITE("portable kernels") {
  TEST_CASE("the epilogue and mixed types on the kernels for GPUs") {
    check_options(made_up_gpu(), kSmallTiles, Precision::bf16, "c_type=f32 bias=row activation=gelu");
    check_options(made_up_gpu(), kSmallTiles, Precision::f32, "a_type=f16 transa=T bias=column activation=silu");
    check_options(made_up_phone_gpu(), "direct FILL=2 GROUP_M=4 GROUP_N=2 ITEM_M=4 ITEM_N=4", Precision::f32,
                  "b_type=bf16 bias=row activation=swiglu");
    check_options(made_up_gpu(), "thin COLUMNS=2 FILL=4 GROUP_SIZE=32 LANES=8 LINES=2", Precision::f32,
                  "a_type=f16 transa=T bias=row activation=relu", {"m=40 n=2 k=520", "m=2 n=37 k=140"});
  }

  TEST_CASE("the epilogue and mixed types on the kernels for CPUs") {
    Device cpu = made_up_cpu();
    cpu.local_bytes = 1 << 20;
    check_options(cpu, "blocked BLOCK_M=32 BLOCK_N=8 COLUMNS=4 DEPTH=16 FILL=1 VECTORS=2 WIDTH=4", Precision::f32,
                  "a_type=bf16 bias=column activation=gelu");
    check_options(cpu, "unpacked COLUMNS=2 FILL=1 LINES=2 TILE=16", Precision::f32, "b_type=f16 bias=row",
                  {"m=2 n=37 k=140"});
  }
}

TEST_CASE("the epilogue and mixed types on NVIDIA's instructions") {
  const std::string_view matrix = "matrix DEPTH=32 FILL=1 STAGES=2 WARPS_M=2 WARPS_N=1 WARP_M=16 WARP_N=16";
  check_options(made_up_nvidia_gpu(), matrix, Precision::f16, "c_type=f32 bias=row activation=silu");
  check_options(made_up_nvidia_gpu(), matrix, Precision::f64, "bias=row activation=relu", {"m=40 n=24 k=40"});
  check_options(made_up_nvidia_gpu(), formatted("{} ASYNC=1", kSmallTiles), Precision::f32, "a_type=f16",
                {"m=40 n=24 k=40"});
}

TEST_CASE("a float is the exact sum of its three parts, and TF32 keeps it to 11 bits") {
  constexpr size_t kDepth = 262, kPadded = 320;
  Random random(2);
  std::vector<float> a(3 * kDepth);
  for (float& value : a)
    value = std::ldexp(static_cast<float>(random() % (1U << 25U)) - 0x1p24F, static_cast<int>(random() % 200) - 100);
  a[0] = std::numeric_limits<float>::max();
  for (const bool along_k : {false, true}) {
    const std::vector<uint16_t> parts = parts_of(a, formatted("math=split transa={}", "NT"[along_k]));
    const std::vector<uint16_t> rounded = parts_of(a, formatted("math=tf32 transa={}", "NT"[along_k]));
    for (size_t i = 0; i < 3 * kPadded; ++i) {
      const size_t p = i % kPadded;
      const float value = p >= kDepth ? 0 : a[along_k ? i / kPadded * kDepth + p : 3 * p + i / kPadded];
      double sum = 0;
      for (size_t part = 0; part < 3; ++part)
        sum += std::bit_cast<float>(uint32_t{parts[(i / 64 * 3 + part) * 64 + i % 64]} << 16U);
      CHECK(sum == value);
      const uint32_t bits = rounded[2 * i] | uint32_t{rounded[2 * i + 1]} << 16U;
      CHECK(bits % (1U << 13U) == 0);
      CHECK(std::abs(std::bit_cast<float>(bits) - value) <= std::abs(value) * (i == 0 ? 0x1p-10F : 0x1p-11F));
    }
  }
}

TEST_CASE("an f32 product is split or rounded only if it allows that and gains by it") {
  const auto kernel = [](const Device& device, std::string_view problem) {
    return Selector().choose(gemm_family(), device, gemm_problem(problem)).config.kernel;
  };
  CHECK(kernel(made_up_nvidia_gpu(), "m=2048 n=2048 k=2048 math=split") == "parts");
  CHECK(kernel(made_up_nvidia_gpu(), "m=2048 n=2048 k=2048 math=tf32") == "parts");
  CHECK(kernel(made_up_nvidia_gpu(), "m=2048 n=2048 k=2048") == "widened");
  CHECK(kernel(made_up_nvidia_gpu(), "m=4096 n=1 k=4096 math=split") == "thin");
  CHECK(kernel(made_up_gpu(), "m=2048 n=2048 k=2048 math=split") == "tiled");
}

}  // namespace hone::test
