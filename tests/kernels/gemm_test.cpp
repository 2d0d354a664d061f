// Runs seeded samples of each kernel's space. Most kernels are meant for GPUs, so they are planned for a made-up one.
#include "kernels/gemm/routine.hpp"
#include "tests/kernels/kernel_bench.hpp"

namespace hone::test {
namespace {

// Goes through the precisions and transposes, with another configuration each time.
void sample(std::string_view kernel, Device device, const std::vector<Precision>& precisions, std::string_view like,
            const std::vector<std::string>& shapes) {
  device.features.erase(std::string(kernels::kRegisterLimit));
  const Solver& solver = *gemm_family().find_solver(kernel);
  KernelBench bench;
  for (size_t i = 0; i < test_rounds() * precisions.size(); ++i) {
    // That leaves three precisions, each with other transposes.
    if (bench.is_sparing() && (i == 1 || i == 3 || i == 4)) continue;
    const Precision precision = precisions[i % precisions.size()];
    const size_t turn = i + i / precisions.size();
    const std::string transposes =
        formatted(" transa={} transb={}", turn % 2 == 0 ? 'N' : 'C', turn / 2 % 2 == 0 ? 'N' : 'C');
    const Problem typical = gemm_problem(formatted("{}{}", like, transposes), precision);
    const Config config = any_config(solver, device, typical, i);
    for (const std::string& shape : shapes)
      CHECK(bench.is_right(device, gemm_problem(shape + transposes, precision), config) ==
            bench.real().supports(precision));
  }
}

using enum Precision;
const std::vector<Precision> kAll(kPrecisions.begin(), kPrecisions.end());
// Aligned; unaligned with gaps; deep enough to split k.
const std::vector<std::string> kShapes = {
    "m=72 n=40 k=88", "m=37 n=21 k=35 batch=2 lda=41 ldb=39 ldc=38 offset_a=1 offset_b=3 offset_c=5", "m=8 n=8 k=520"};
const std::vector<std::string> kThinShapes = {
    "m=40 n=4 k=520", "m=3 n=37 k=141 batch=2 lda=143 ldb=145 ldc=5 offset_a=1 offset_b=3 offset_c=5"};

}  // namespace

TEST_SUITE("portable kernels") {
  TEST_CASE("tiled") { sample("tiled", made_up_gpu(), kAll, "m=96 n=96 k=512", kShapes); }

  TEST_CASE("thin") { sample("thin", made_up_gpu(), kAll, "m=512 n=4 k=512", kThinShapes); }

  TEST_CASE("blocked") {
    Device cpu = KernelBench().real();
    cpu.identity.type = "cpu";
    cpu.compute_units = 4;
    sample("blocked", cpu, kAll, "m=96 n=96 k=512", kShapes);
  }

  TEST_CASE("unpacked") {
    Device cpu = made_up_cpu();
    cpu.local_bytes = 1 << 20;
    sample("unpacked", cpu, {f32, f16, f64}, "m=512 n=4 k=512", kThinShapes);
  }

  TEST_CASE("direct") {
    KernelBench bench;
    const auto is_right = [&](Precision precision, std::string_view transposes, int images) {
      const Config config =
          Config::parse(formatted("direct FILL=2 GROUP_M=4 GROUP_N=2 ITEM_M=8 ITEM_N=4 IMAGES={}", images));
      return std::ranges::all_of(kShapes, [&](const std::string& shape) {
        return bench.is_right(made_up_phone_gpu(), gemm_problem(formatted("{}{}", shape, transposes), precision),
                              config);
      });
    };
    CHECK(is_right(f32, " transa=T transb=T", 0));
    CHECK(is_right(c32, " transa=N transb=C", 0));

    CHECK(is_right(f32, " transa=N transb=N", 1));
    CHECK(is_right(f16, " transa=T transb=N", 1));
  }

  TEST_CASE("the last fallback runs with one work-item and 256 bytes of local memory") {
    Device tiny = made_up_gpu();
    tiny.max_group_size = 1;
    tiny.local_bytes = 256;
    KernelBench bench;
    for (const char* shape : {"m=7 n=7 k=7", "m=1 n=9 k=130 transa=T", "m=5 n=3 k=0"}) {
      const Problem problem = gemm_problem(shape);
      CHECK(bench.is_right(tiny, problem, gemm_family().fallbacks(tiny, problem).back()));
    }
  }
}

TEST_SUITE("emulated kernels") {
  TEST_CASE("tiled with asynchronous copies") {
    KernelBench bench;
    for (const char* transposes : {" transa=N transb=N", " transa=T transb=T"}) {
      for (const std::string& shape : kShapes) {
        CHECK(bench.is_right(
            made_up_nvidia_gpu(), gemm_problem(shape + transposes),
            Config::parse(
                "tiled ASYNC=1 DEPTH=8 FILL=1 GROUP_M=8 GROUP_N=4 ITEM_M=4 ITEM_N=4 LANES_M=8 STAGES=3 VECTOR=4")));
      }
    }
  }

  TEST_CASE("tiled with panels that keep their lines along k") {
    KernelBench bench;
    const Config config =
        Config::parse("tiled ASYNC=2 DEPTH=8 FILL=1 GROUP_M=8 GROUP_N=4 ITEM_M=4 ITEM_N=4 LANES_M=8 STAGES=3 VECTOR=2");
    for (const std::string& shape : kShapes) {
      CHECK(bench.is_right(made_up_nvidia_gpu(), gemm_problem(shape + " transa=T transb=N"), config));
      CHECK(bench.is_right(made_up_nvidia_gpu(), gemm_problem(shape + " transa=C transb=T", c32), config));
    }
  }

  TEST_CASE("matrix on lines that start at even and odd elements") {
    KernelBench bench;
    const Config config = Config::parse("matrix DEPTH=32 FILL=0 STAGES=3 WARPS_M=2 WARPS_N=1 WARP_M=16 WARP_N=16");
    for (const char* shape : {"m=42 n=21 k=70", "m=38 n=22 k=134 transa=T transb=T offset_b=2",
                              "m=41 n=21 k=67 lda=42 ldb=70", "m=40 n=21 k=69"}) {
      const Problem problem = gemm_problem(shape, f16);
      REQUIRE(gemm_family().schedule(made_up_nvidia_gpu(), problem, config).value().launches.size() == 1);
      CHECK(bench.is_right(made_up_nvidia_gpu(), problem, config));
    }
  }

  TEST_CASE("matrix trims its tiles to each width that has a main loop") {
    KernelBench bench;
    const Config config = Config::parse("matrix DEPTH=16 FILL=0 STAGES=2 WARPS_M=1 WARPS_N=2 WARP_M=16 WARP_N=64");
    for (const auto& [n, tile] : {std::pair(20, "16x32"), {50, "16x64"}, {140, "16x96"}, {100, "16x128"}}) {
      const Problem problem = gemm_problem(formatted("m=14 n={} k=20 transb=T", n), f64);
      CHECK_MENTIONS(gemm_family().schedule(made_up_nvidia_gpu(), problem, config).value().launches[0].detail, tile);
      CHECK(bench.is_right(made_up_nvidia_gpu(), problem, config) == bench.real().supports(f64));
    }
  }

  TEST_CASE("matrix") { sample("matrix", made_up_nvidia_gpu(), {f16, bf16, f64, c64}, "m=96 n=96 k=512", kShapes); }

  TEST_CASE("widened") { sample("widened", made_up_nvidia_gpu(), {f32, c32, f32, f32}, "m=96 n=96 k=512", kShapes); }
}

TEST_SUITE("kernels") {
  TEST_CASE("a schedule declines any values rather than overflow or divide by zero") {
    Random random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    const std::array<int64_t, 10> values = {0, -1, 1, 2, 3, 16, 64, INT32_MAX, INT64_MAX, INT64_MIN};
    const Problem problem = gemm_problem("m=300 n=4 k=900", f16);
    for (const Device& device : {made_up_gpu(), made_up_nvidia_gpu(), made_up_cpu()}) {
      for (const Config& guess : gemm_family().fallbacks(device, problem)) {
        for (int i = 0; i < 300; ++i) {
          Config config = guess;
          config.parameters.set(guess.parameters.entries()[random() % guess.parameters.entries().size()].first,
                                values.at(random() % values.size()));
          const Schedule schedule = gemm_family().schedule(device, problem, config).value_or(Schedule{});
          CHECK(std::ranges::all_of(schedule.launches, [&](const Launch& launch) {
            return launch.groups.count() > 0 && launch.group_size.count() > 0 &&
                   launch.group_size.count() <= device.max_group_size;
          }));
        }
      }
    }
  }

  TEST_CASE("k is split only as far as the device's compute units call for") {
    const Config config =
        Config::parse("tiled DEPTH=16 FILL=2 GROUP_M=8 GROUP_N=8 ITEM_M=4 ITEM_N=4 LANES_M=8 STAGES=1 VECTOR=4");
    const auto schedule = [&](const char* shape) {
      return gemm_family().schedule(made_up_gpu(), gemm_problem(shape), config).value();
    };
    CHECK(schedule("m=32 n=32 k=76800").launches.front().groups.count() % made_up_gpu().compute_units == 0);
    CHECK(schedule("m=32 n=32 k=81920 batch=800").launches.size() == 1);
    CHECK(schedule("m=1024 n=1024 k=81920").launches.size() == 1);
  }

  TEST_CASE("a CPU's cores each get a block, and none gets only a thin edge") {
    const Config config = Config::parse("blocked BLOCK_M=256 BLOCK_N=256 COLUMNS=4 DEPTH=128 FILL=0 VECTORS=2 WIDTH=8");
    const auto launch = [&](int64_t cores, const char* shape) {
      Device cpu = made_up_cpu();
      cpu.compute_units = cores;
      cpu.local_bytes = 1 << 20;
      return gemm_family().schedule(cpu, gemm_problem(shape), config).value().launches.front();
    };
    CHECK(launch(2, "m=256 n=264 k=512").detail == "blocks of 256x132");
    CHECK(launch(1, "m=256 n=256 k=512").groups.count() == 1);
    CHECK(launch(4, "m=256 n=256 k=512").groups.count() == 4);
    CHECK(launch(16, "m=512 n=512 k=512").groups.count() == 16);
  }

  TEST_CASE("Hopper's groups keep a factor only if all their tiles share it") {
    const Config config = Config::parse("warpgroup CONSUMERS=2 FILL=1 STAGES=4 SWAP=0 TILE_M=256");
    const auto launch = [&](const Problem& problem) {
      return gemm_family().schedule(made_up_nvidia_gpu(), problem, config).value().launches.back();
    };
    const auto detail = [&](std::string_view sizes) { return launch(gemm_problem(sizes, f16)).detail; };
    CHECK(contains(detail("m=300000 n=24 k=24"), "B kept"));
    CHECK(contains(detail("m=64 n=4096 k=64 batch=80 stride_a=0"), "A kept"));
    CHECK_FALSE(contains(detail("m=64 n=4096 k=64 batch=80"), "kept"));
    CHECK_FALSE(contains(detail("m=300000 n=128 k=4096"), "kept"));
    // Each of five columns of tiles has groups of its own.
    const Launch wide = launch(gemm_problem("m=300000 n=640 k=64", f16));
    CHECK(contains(wide.detail, "B kept"));
    CHECK(wide.groups.count() % 5 == 0);

    // Only a GPU can run this, so `hone verify` has to reach it.
    std::string verified;
    for (const Problem& problem : gemm_family().routine->ragged(gemm_problem("m=512 n=512 k=512", f16))) {
      if (problem[kernels::gemm::kK] > 0) verified += launch(problem).detail;
    }
    CHECK(contains(verified, "A kept"));
    CHECK(contains(verified, "B kept"));
  }

  TEST_CASE("Hopper's tiles stay whole where that fills the waves as well, in any transposes") {
    const Config config = Config::parse("warpgroup CONSUMERS=2 FILL=1 STAGES=4 SWAP=0 TILE_M=256");
    Device device = made_up_nvidia_gpu();
    device.compute_units = 128;
    for (const char* transposes : {"", " transb=T", " transa=T", " transa=T transb=T"}) {
      const Problem problem = gemm_problem(std::string("m=4096 n=2048 k=4096") + transposes, f16);
      CHECK(gemm_family().schedule(device, problem, config).value().launches.back().detail == "tiles of 256x128");
    }
  }

  TEST_CASE("vendor instructions need their probe") {
    const Problem problem = gemm_problem("m=512 n=512 k=512", f16);
    const Config config = gemm_family().fallbacks(made_up_nvidia_gpu(), problem).front();
    CHECK((config.kernel == "matrix" || config.kernel == "warpgroup"));
    CHECK_FALSE(gemm_family().schedule(made_up_gpu(), problem, config));
  }
}

}  // namespace hone::test
