// A new kind of operand is one OpenCL file and one C++ class. These are all of it, and every kernel takes it as it is.
#include "kernels/gemm/family.hpp"
#include "tests/kernels/kernel_bench.hpp"

namespace hone::test {
namespace {

namespace gemm = kernels::gemm;

template <gemm::Factor gemm::Product::*Viewed>
class PlainView final : public gemm::ProductSolver {
 public:
  using ProductSolver::ProductSolver;

 private:
  [[nodiscard]] gemm::Product typical(const Problem& problem) const override {
    gemm::Product product = gemm::product_of(problem);
    gemm::Factor& factor = product.*Viewed;
    factor.viewed = true;
    product.view = {{sources::kernels_plain_view},
                    {Argument::int32(factor.along_k)},
                    static_cast<double>(product.k * factor.bytes())};
    return product;
  }
};

// Reads A through the view, and then B. The second shape splits k.
void check_view(Device device, std::string_view config, Precision precision,
                std::string_view transposes = " transa=T transb=N") {
  device.features.erase(std::string(kernels::kRegisterLimit));
  for (const Family& family : {gemm::family_on_kernels<PlainView<&gemm::Product::a>>("gemm", 1, gemm::routine()),
                               gemm::family_on_kernels<PlainView<&gemm::Product::b>>("gemm", 1, gemm::routine())}) {
    KernelBench bench(family);
    for (const std::string_view shape : {"m=40 n=24 k=88 batch=2", "m=8 n=8 k=520"})
      CHECK(
          bench.is_right(device, gemm_problem(formatted("{}{}", shape, transposes), precision), Config::parse(config)));
  }
}

}  // namespace

TEST_SUITE("emulated kernels") {
  TEST_CASE("a view on tiled") {
    check_view(made_up_gpu(), "tiled DEPTH=8 FILL=4 GROUP_M=8 GROUP_N=4 ITEM_M=2 ITEM_N=2 LANES_M=8 STAGES=2 VECTOR=4",
               Precision::f16);
    check_view(made_up_nvidia_gpu(),
               "tiled ASYNC=1 DEPTH=8 FILL=1 GROUP_M=8 GROUP_N=4 ITEM_M=4 ITEM_N=4 LANES_M=8 STAGES=3 VECTOR=4",
               Precision::f32, " transa=N transb=T");
  }

  TEST_CASE("a view on blocked") {
    Device cpu = made_up_cpu();
    cpu.local_bytes = 1 << 20;
    check_view(cpu, "blocked BLOCK_M=32 BLOCK_N=8 COLUMNS=4 DEPTH=20 FILL=1 VECTORS=2 WIDTH=4", Precision::f32,
               " transa=T transb=T");
  }

  TEST_CASE("a view on direct") {
    check_view(made_up_phone_gpu(), "direct FILL=2 GROUP_M=4 GROUP_N=2 ITEM_M=4 ITEM_N=4", Precision::f32);
  }

  TEST_CASE("a view on matrix") {
    check_view(made_up_nvidia_gpu(), "matrix DEPTH=32 FILL=2 STAGES=3 WARPS_M=1 WARPS_N=2 WARP_M=32 WARP_N=16",
               Precision::f16);
  }

  TEST_CASE("a kernel that takes no view declines it") {
    const Family family = gemm::family_on_kernels<PlainView<&gemm::Product::a>>("gemm", 1, gemm::routine());
    const Problem problem = gemm_problem("m=512 n=4 k=512");
    const Config thin = Config::parse("thin COLUMNS=4 FILL=1 GROUP_SIZE=128 LANES=32 LINES=2");
    CHECK(gemm_family().schedule(made_up_gpu(), problem, thin));
    CHECK_FALSE(family.schedule(made_up_gpu(), problem, thin));
  }
}

}  // namespace hone::test
