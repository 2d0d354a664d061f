// Quantized weights on each of GEMM's kernels, rounded activations, and nested batches.
#include "database/selector.hpp"
#include "kernels/quantized/formats.hpp"
#include "library/built_in.hpp"
#include "tests/kernels/kernel_bench.hpp"

namespace hone::test {
namespace {

void check_products(Device device, std::string_view config, Precision precision, std::string_view options,
                    std::initializer_list<std::string_view> shapes = {"m=40 n=19 k=256", "m=9 n=5 k=768 batch=2"}) {
  device.features.erase(std::string(kernels::kRegisterLimit));
  device.local_bytes = device.is_cpu() ? 1 << 20 : device.local_bytes;
  KernelBench bench;
  for (const std::string_view shape : shapes)
    CHECK(bench.is_right(device, gemm_problem(formatted("{} {}", shape, options), precision), Config::parse(config)));
}

constexpr std::string_view kDecodingLanes = "decoding COLUMNS=2 FILL=4 GROUP_SIZE=16 LANES=4 LINES=2 ROUNDS=1";
constexpr std::string_view kViewingTiles =
    "tiled DEPTH=8 FILL=4 GROUP_M=8 GROUP_N=4 ITEM_M=2 ITEM_N=2 LANES_M=8 STAGES=2 VECTOR=4";
constexpr std::string_view kViewingWarps = "matrix DEPTH=32 FILL=2 STAGES=3 WARPS_M=1 WARPS_N=2 WARP_M=32 WARP_N=16";

}  // namespace

TEST_SUITE("portable kernels") {
  TEST_CASE("every format is decoded for a few columns, and for tiles") {
    for (const kernels::quantized::Format& format : kernels::quantized::formats()) {
      const std::string options = formatted("transa=T a_format={} offset_a={}", format.name, format.alignment / 2);
      check_products(made_up_gpu(), kDecodingLanes, Precision::f32, options, {"m=11 n=3 k=768"});
      check_products(made_up_gpu(), kViewingTiles, Precision::f32, options, {"m=19 n=9 k=256"});
    }
  }

  TEST_CASE("blocks that are staged in local memory are read to the last byte, and no further") {
    check_products(made_up_gpu(), "decoding COLUMNS=1 FILL=1 GROUP_SIZE=16 LANES=8 LINES=2 ROUNDS=4 STAGES=2",
                   Precision::f32, "transa=T a_format=q6_k offset_a=3", {"m=171 n=1 k=768"});
  }
}

TEST_CASE("a few columns take quantized weights on either side, with any other factor") {
  check_products(made_up_gpu(), kDecodingLanes, Precision::f16, "b_format=q4_k bias=column c_type=f32",
                 {"m=3 n=21 k=4096 batch=2 offset_a=1"});
  check_products(made_up_cpu(), "decoding COLUMNS=1 FILL=2 GROUP_SIZE=1 LANES=1 LINES=4 ROUNDS=1", Precision::bf16,
                 "transa=T a_format=q6_k", {"m=21 n=2 k=1024", "m=5 n=1 k=0"});
}

TEST_CASE("integer dot products round the tokens only where the call allows that") {
  Device device = made_up_nvidia_gpu();
  device.compute_units = 2;
  constexpr std::string_view kIntegers = "decoding FILL=1 GROUP_SIZE=16 INTEGERS=1 LANES=8 LINES=2 ROUNDS=4 STAGES=3";
  for (const char* options : {"a_format=q4_k", "a_format=q8_0", "a_format=q6_k math=half"})
    check_products(device, formatted("{} COLUMNS=1", kIntegers), Precision::f32, options, {"transa=T m=27 n=1 k=768"});
  check_products(device, formatted("{} COLUMNS=2", kIntegers), Precision::f16, "b_format=q5_0", {"m=3 n=27 k=352"});
}

TEST_CASE("a few tokens are normalized on their way into the product") {
  constexpr std::string_view kNormed = "transa=T a_format=q4_0 b_norm=rms";
  check_products(made_up_gpu(), kDecodingLanes, Precision::f32, kNormed, {"m=11 n=3 k=4128 batch=2", "m=5 n=1 k=0"});
  check_products(made_up_nvidia_gpu(), "decoding COLUMNS=1 FILL=1 GROUP_SIZE=32 INTEGERS=1 LANES=32 LINES=2 ROUNDS=4",
                 Precision::f32, kNormed, {"m=300 n=1 k=1056 bias=row"});
  const Problem problem = gemm_problem(formatted("m=64 n=8 k=64 {}", kNormed));
  for (const Device& device : {made_up_cpu(), made_up_phone_gpu(), made_up_nvidia_gpu()}) {
    CHECK(gemm_family().schedule(device, problem, gemm_family().fallbacks(device, problem).back()));
    CHECK_FALSE(gemm_family().schedule(device, problem, Config::parse(kViewingTiles)));
  }
  CHECK_MENTIONS(error_of([&] { return gemm_problem(formatted("m=64 n=9 k=64 {}", kNormed)); }), "at most 8 tokens");
}

TEST_CASE("every kernel that takes a view decodes weights, in each length of a vector") {
  check_products(made_up_gpu(), formatted("{} VECTOR=1", kViewingTiles.substr(0, kViewingTiles.rfind(' '))),
                 Precision::f16, "transa=T a_format=q5_0", {"m=19 n=9 k=96"});
  check_products(made_up_nvidia_gpu(), formatted("{} ASYNC=1", kViewingTiles), Precision::f32, "b_format=q8_0");
  check_products(made_up_phone_gpu(), "direct FILL=2 GROUP_M=4 GROUP_N=2 ITEM_M=4 ITEM_N=4", Precision::f32,
                 "transa=T a_format=q5_k");
  for (const char* side : {"transa=T a_format=q4_k", "b_format=q4_0"})
    check_products(made_up_cpu(), "blocked BLOCK_M=32 BLOCK_N=8 COLUMNS=4 DEPTH=20 FILL=1 VECTORS=2 WIDTH=4",
                   Precision::f32, side);
  check_products(made_up_nvidia_gpu(), kViewingWarps, Precision::bf16, "transa=T a_format=q5_0");
}

TEST_CASE("f32 activations are rounded for the matrix units only where the call allows that") {
  check_products(made_up_nvidia_gpu(), kViewingWarps, Precision::f32, "transa=T a_format=q6_k math=half");
  check_products(made_up_nvidia_gpu(), kViewingWarps, Precision::f32, "transa=T a_type=bf16 math=half",
                 {"m=19 n=9 k=35"});
  const std::string_view widened = "widened DEPTH=32 FILL=1 STAGES=3 WARPS_M=2 WARPS_N=1 WARP_M=16 WARP_N=16";
  check_products(made_up_nvidia_gpu(), widened, Precision::f32, "transa=T a_format=q4_k");
  check_products(made_up_nvidia_gpu(), widened, Precision::f32, "transa=T a_type=f16", {"m=19 n=9 k=35"});
  const Selector selector(built_in_tables());
  const auto kernel_for = [&](std::string_view fields) {
    const Problem problem = gemm_problem(formatted("transa=T m=4096 k=4096 a_format=q4_k {}", fields));
    return selector.choose(gemm_family(), made_up_nvidia_gpu(), problem).config.kernel;
  };
  CHECK(kernel_for("n=512") == "widened");
  CHECK(kernel_for("n=512 math=half") == "warpgroup_decoding");
  CHECK(kernel_for("n=1") == "decoding");
  CHECK(kernel_for("n=4 math=half") == "decoding");
}

TEST_CASE("a nested batch has strides for both of its dimensions") {
  constexpr std::string_view kNested =
      "batch=6 inner_batch=3 stride_a=0 outer_stride_a=8192 outer_stride_b=0 "
      "stride_c=2048 outer_stride_c=1024";
  check_products(made_up_gpu(), kViewingTiles, Precision::f32, kNested, {"m=19 n=9 k=35", "m=8 n=8 k=1024"});
  check_products(made_up_nvidia_gpu(), kViewingWarps, Precision::f16, kNested, {"m=40 n=24 k=40"});
  check_products(made_up_gpu(), kDecodingLanes, Precision::f32, kNested, {"transa=T m=9 n=2 k=64 a_format=q8_0"});
  CHECK(gemm_problem("m=2 n=2 k=2 batch=6 inner_batch=3 outer_stride_a=12 outer_stride_b=12 outer_stride_c=12") ==
        gemm_problem("m=2 n=2 k=2 batch=6"));
}

TEST_CASE("a product that blocks or batches cannot express is refused") {
  const auto error_for = [](std::string_view fields) { return error_of([&] { return gemm_problem(fields); }); };
  CHECK_MENTIONS(error_for("m=8 n=8 k=256 a_format=q4_k"), "lie along k");
  CHECK_MENTIONS(error_for("m=8 n=8 k=96 b_format=q4_k"), "multiples of its 256");
  CHECK_MENTIONS(error_for("m=8 n=8 k=256 b_format=q4_k offset_b=1"), "16 bytes");
  CHECK_MENTIONS(error_for("m=8 n=8 k=32 b_format=q4_0 a_type=f16"), "own precision");
  CHECK_MENTIONS(error_for("m=8 n=8 k=8 batch=6 inner_batch=4"), "does not divide");
  CHECK_MENTIONS(error_for("m=8 n=8 k=8 batch=6 inner_batch=3 outer_stride_c=64"), "overlap");
}

}  // namespace hone::test
