#include "kernels/catalogue.hpp"
#include "kernels/common/divisor.hpp"
#include "kernels/conv/family.hpp"
#include "tests/kernels/kernel_bench.hpp"

namespace hone::test {
namespace {

const Family& conv_family() { return kernels::catalogue().named("conv"); }

Problem layer_of(std::string_view text, Precision precision) {
  return conv_family().routine->parse(precision, Settings::parse(text));
}

// Its groups have 8 channels and 12 filters, and tiles run on from one image to the next.
constexpr std::string_view kAlignedLayer =
    "batch=3 channels=16 height=6 width=5 filters=24 kernel_h=3 kernel_w=2 pad_h=1 pad_w=1 stride_w=2 dilation_h=2 "
    "groups=2 ";
// Deep enough to split k.
constexpr std::string_view kOddLayer =
    "batch=2 channels=23 height=3 width=19 filters=5 kernel_h=3 kernel_w=3 pad_h=1 pad_w=1 flipped=yes offset_images=1 "
    "offset_result=3 ";

void check_layers(Device device, std::string_view config, Precision precision, std::string_view rest) {
  device.features.erase(std::string(kernels::kRegisterLimit));
  KernelBench bench(conv_family());
  for (const std::string_view layer : {kAlignedLayer, kOddLayer})
    CHECK(bench.is_right(device, layer_of(formatted("{}{}", layer, rest), precision), Config::parse(config)));
}

}  // namespace

TEST_SUITE("portable kernels") {
  TEST_CASE("a convolution on tiled") {
    const std::string_view config =
        "tiled DEPTH=8 FILL=4 GROUP_M=8 GROUP_N=4 ITEM_M=2 ITEM_N=2 LANES_M=8 STAGES=2 VECTOR=4";
    check_layers(made_up_gpu(), config, Precision::f32, "layout=NCHW bias=filter activation=relu");
    check_layers(made_up_gpu(), config, Precision::f16, "layout=NHWC bias=filter");
  }

  TEST_CASE("a convolution on blocked") {
    Device cpu = made_up_cpu();
    cpu.local_bytes = 1 << 20;
    const std::string_view config = "blocked BLOCK_M=32 BLOCK_N=8 COLUMNS=4 DEPTH=20 FILL=1 VECTORS=2 WIDTH=4";
    check_layers(cpu, config, Precision::f64, "layout=NCHW bias=filter activation=gelu");
    check_layers(cpu, config, Precision::f32, "layout=NHWC");
  }

  TEST_CASE("a convolution on direct, which needs the channels last") {
    check_layers(made_up_phone_gpu(), "direct FILL=2 GROUP_M=4 GROUP_N=2 ITEM_M=4 ITEM_N=4", Precision::f32,
                 "layout=NCHW");
  }

  TEST_CASE("a layer with few channels joins the pixels under each row of its filter") {
    const Device device = made_up_phone_gpu();
    const Config config = Config::parse("direct FILL=0 GROUP_M=4 GROUP_N=2 ITEM_M=4 ITEM_N=4");
    KernelBench bench(conv_family());
    for (const std::string_view rest :
         {"layout=NHWC channels=1 filters=5 pad_h=2 pad_w=3 stride_h=2 stride_w=2 offset_images=1",
          "layout=NCHW channels=2 filters=3 pad_w=9 dilation_w=2 flipped=yes offset_weights=1",
          "layout=NHWC channels=4 filters=6 groups=2 pad_h=1 stride_w=3 flipped=yes",
          "layout=NCHW channels=2 filters=4 groups=2 pad_w=1 dilation_h=2 stride_h=2"}) {
      const Problem layer =
          layer_of(formatted("batch=2 height=11 width=14 kernel_h=5 kernel_w=7 {}", rest), Precision::f32);
      CHECK(conv_family().schedule(device, layer, config).value().launches.front().kernel == "conv_join");
      CHECK(bench.is_right(device, layer, config));
    }
  }

  TEST_CASE("random layers are right on either kind of copy") {
    const Config config = Config::parse("direct FILL=0 GROUP_M=4 GROUP_N=2 ITEM_M=4 ITEM_N=4");
    KernelBench bench(conv_family());
    Random random(7);
    const auto any = drawing_with(random);
    for (size_t round = 0; round < (bench.is_sparing() ? 4 : 24 * test_rounds()); ++round) {
      const int64_t groups = any({1, 1, 2});
      const Problem layer = layer_of(
          formatted("layout={} flipped={} batch=2 channels={} filters={} groups={} height={} width={} kernel_h={} "
                    "kernel_w={} pad_h={} pad_w={} stride_h={} stride_w={} dilation_w={}",
                    round % 2 == 0 ? "NCHW" : "NHWC", round % 3 == 0 ? "yes" : "no", groups * any({1, 2, 3, 5, 9}),
                    groups * 3, groups, any({3, 4, 9}), any({1, 6, 13}), any({1, 3}), any({2, 3, 7}), any({0, 2}),
                    any({0, 1, 4}), any({1, 2}), any({1, 2, 5}), any({1, 2})),
          Precision::f32);
      CHECK(bench.is_right(made_up_phone_gpu(), layer, config));
    }
  }

  TEST_CASE("taps that always lie in the padding do not make a kernel look wrong") {
    const Problem layer = layer_of(
        "channels=4 height=13 width=10 filters=4 kernel_h=3 kernel_w=3 pad_h=12 pad_w=12 dilation_h=12 dilation_w=12",
        Precision::f32);
    CHECK(KernelBench(conv_family())
              .is_right(made_up_gpu(), layer, Config::parse("broadcast FILTERS=8 GROUP_SIZE=16 WINDOWS=2")));
  }

  TEST_CASE("a convolution whose weights are broadcast") {
    const std::string_view config = "broadcast FILTERS=8 GROUP_SIZE=16 WINDOWS=2";
    check_layers(made_up_gpu(), config, Precision::f32, "layout=NCHW bias=filter activation=relu");
    check_layers(made_up_gpu(), config, Precision::f16, "layout=NHWC bias=filter");
  }

  TEST_CASE("depthwise") {
    KernelBench bench(conv_family());
    const Config config = Config::parse("depthwise COLUMNS=2 FILTERS=4 GROUP_SIZE=32 ROWS=2");
    for (const std::string_view layer :
         {"layout=NHWC channels=8 filters=8 groups=8 pad_h=1 pad_w=1 bias=filter activation=silu",
          "layout=NHWC channels=4 filters=8 groups=2 stride_h=2 dilation_w=2 flipped=yes",
          "layout=NCHW channels=8 filters=8 groups=8 pad_h=4 dilation_h=3 flipped=yes",
          "layout=NCHW channels=4 filters=6 groups=2 pad_h=1 pad_w=3 dilation_w=2",
          "layout=NCHW channels=3 filters=3 groups=3 stride_w=2 pad_w=2 bias=filter offset_images=1"}) {
      CHECK(bench.is_right(
          made_up_gpu(),
          layer_of(formatted("batch=2 height=7 width=9 kernel_h=3 kernel_w=2 {}", layer), Precision::f32), config));
    }
  }
}

TEST_SUITE("emulated kernels") {
  TEST_CASE("a convolution with asynchronous copies, and on matrix instructions") {
    const Device nvidia = made_up_nvidia_gpu();
    check_layers(nvidia,
                 "tiled ASYNC=1 DEPTH=8 FILL=1 GROUP_M=8 GROUP_N=4 ITEM_M=4 ITEM_N=4 LANES_M=8 STAGES=3 VECTOR=4",
                 Precision::f32, "layout=NCHW");
    check_layers(nvidia,
                 "tiled ASYNC=2 DEPTH=8 FILL=1 GROUP_M=8 GROUP_N=4 ITEM_M=4 ITEM_N=4 LANES_M=8 STAGES=3 VECTOR=4",
                 Precision::f32, "layout=NHWC");
    const std::string_view matrix = "matrix DEPTH=32 FILL=1 STAGES=3 WARPS_M=2 WARPS_N=1 WARP_M=16 WARP_N=16";
    check_layers(nvidia, matrix, Precision::f16, "layout=NCHW bias=filter activation=relu");
    check_layers(nvidia, matrix, Precision::bf16, "layout=NHWC bias=filter");
    check_layers(made_up_gpu(), "mfma DEPTH=32 FILL=2 STAGES=2 WAVES_M=2 WAVES_N=1 WAVE_M=16 WAVE_N=16", Precision::f16,
                 "layout=NHWC");
  }
}

TEST_CASE(
    "every layer has a kernel, however small the device, and every size that a kernel divides by is prepared rightly") {
  Device tiny = made_up_gpu();
  tiny.max_group_size = 1;
  tiny.local_bytes = 256;
  Random random(5);
  const auto any = drawing_with(random);
  for (size_t round = 0; round < 200 * test_rounds(); ++round) {
    const int64_t groups = any({1, 1, 3, 32});
    const Problem layer = layer_of(
        formatted("layout={} batch={} channels={} filters={} groups={} height={} width={} kernel_h={} kernel_w={} "
                  "stride_h={} dilation_w={}",
                  round % 2 == 0 ? "NCHW" : "NHWC", any({1, 7}), groups * any({0, 1, 3, 64}), groups * any({1, 2, 40}),
                  groups, any({0, 1, 56}), any({1, 300}), any({1, 3, 40}), any({1, 5}), any({1, 2}), any({1, 900})),
        Precision::f16);
    CHECK(conv_family().schedule(tiny, layer, conv_family().fallbacks(tiny, layer).back()));

    const auto divisor = static_cast<uint32_t>(1 + (random() % INT32_MAX >> random() % 31));
    const auto words = std::bit_cast<std::array<uint32_t, 4>>(kernels::divisor_argument(divisor).bytes);
    for (const uint64_t value : {uint64_t{divisor} - 1, uint64_t{INT32_MAX} / divisor * divisor, uint64_t{INT32_MAX}})
      CHECK((((value * words[1] >> 32U) + value) >> words[2]) == value / divisor);
  }
}

}  // namespace hone::test
