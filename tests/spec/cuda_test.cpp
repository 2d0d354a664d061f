#include "database/store.hpp"
#include "tests/spec/specs.hpp"

namespace hone::test {
namespace {

// y = weights * x + y. Each VARIANT above 1 has a fault of its own.
constexpr std::string_view kCudaSource = R"(
__constant__ float weights[4];
struct Extent { short step; int count; };
template <typename Real, int Variant>
__global__ void scale(Real* y, const Real* in, Extent extent) {
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) * extent.step;
  if (i >= extent.count || dynamicSharedBytes != 40000 * STAGES) return;
  if (Variant != 2 || i != extent.count / 37) y[i] += weights[i % 3] * in[i];
  if (Variant == 3 && i == 0) y[extent.count] = 1;
  if (Variant == 4) *(volatile int*)8 = 1;
  static_assert(Variant != 5, "no such variant");
}
)";

struct CudaBox : SpecBox {
  CudaBox() {
    ok("mkdir driver both; for name in driver/libcuda.so.1 both/libcuda.so.1 both/libnvrtc.so.13; do "
       "cp $BUILD/lib/libmock_cuda.so $name; done");
  }

  /// Without any OpenCL driver.
  [[nodiscard]] Run hone(std::string_view arguments, std::string_view mocked = "both") const {
    return run(formatted("mkdir -p none; OCL_ICD_VENDORS=$PWD/none LD_LIBRARY_PATH=$PWD/{} HONE_CACHE=cache hone {}",
                         mocked, arguments));
  }
  [[nodiscard]] Run tune(std::string_view mocked = "both") const {
    return hone("tune --spec scale.json --out out --budget 1h --timeout 10m", mocked);
  }
  [[nodiscard]] Trials::Outcomes outcomes(std::string_view problem) const {
    return Store(path() / "out").load().results().begin()->second.problems.find(problem)->second.outcomes;
  }

  Json spec = parse_json(R"({
    "Sizes": [{"Name": "n", "Default": 1100000}],
    "ConfigurationSpace": {"TuningParameters": [{"Name": "VARIANT", "Values": [0, 2, 3, 4, 5]}, {"Name": "STAGES", "Values": [2, 3]}]},
    "KernelSpecification": {
      "Language": "CUDA", "KernelFile": "scale.cl", "KernelName": "scale<float, VARIANT>",
      "GlobalSize": {"X": "n / 64"}, "LocalSize": {"X": "64"}, "SharedMemory": "40000 * STAGES",
      "Arguments": [
        {"Name": "y", "Type": "float", "MemoryType": "Vector", "Size": "n", "FillValue": 1},
        {"Name": "weights", "Type": "float", "MemoryType": "Symbol", "Size": 3, "FillType": "Generator", "DataSource": "i + 1"},
        {"Name": "in", "Type": "float", "MemoryType": "Vector", "Size": "n", "AccessType": "ReadOnly", "FillValue": 2},
        {"Name": "extent", "MemoryType": "Scalar",
         "Fields": [{"Type": "int16", "FillValue": 1}, {"Type": "int32", "FillValue": "n"}]}],
      "ReferenceArguments": [{"TargetName": "y", "FillType": "Generator", "DataSource": "3 + i % 3 * 2"}]}})");
};

bool lacks_nvrtc() { return !exists(Path("/usr/local/cuda/lib64/libnvrtc.so")); }

}  // namespace

TEST_CASE_FIXTURE(CudaBox, "a templated CUDA kernel with constant and shared memory is tuned, checked and emitted") {
  save(spec, kCudaSource);
  const Run tuned = tune();
  REQUIRE_MESSAGE(tuned.status == 0, tuned.err);
  const Trials::Outcomes found = outcomes("n=1100000");
  // With three stages it would need more shared memory than the device has.
  CHECK(found.size() == 5);
  CHECK(found.at("scale STAGES=2 VARIANT=0").standing == Standing::confirmed);
  const std::map<int, std::string> failures = {
      {2, "element 29729 of y"}, {3, "past the end of y"}, {4, "crash"}, {5, "no such variant"}};
  for (const auto& failure : failures)
    CHECK_MENTIONS(found.at(formatted("scale STAGES=2 VARIANT={}", failure.first)).failure, failure.second);
  CHECK(hone("verify --spec scale.json --db out --size n=77").status == 0);
  CHECK(hone("bench --spec scale.json --db out --verify").status == 0);
  CHECK_MENTIONS(ok("hone lookup --spec scale.json --db out --device mock -n 500"), "STAGES=2 VARIANT=0");

  write("main.c", R"(#include "scale.h"
    int main(void) {
      hone_tuned t;
      printf("%d", scale_lookup("NVIDIA Mock", 1000, &t));
      printf(" %s%s %zu %g", t.launches[0].kernel, t.options, t.launches[0].global[0], t.arguments[4]);
      return !printf(" %d", scale_lookup("NVIDIA GeForce GTX 1060", 1000, &t));
    })");
  CHECK(ok("hone emit --spec scale.json --db out --out . >&2; ! grep '#include.*cl.h' scale.h; cc -std=c99 -Wall "
           "-Werror main.c; ./a.out") == "0 scale<float, VARIANT> -DHONE_VARIANT=0 -DHONE_STAGES=2 1024 80000 -1");
}

TEST_CASE_FIXTURE(CudaBox, "arguments that do not suit a CUDA kernel are named") {
  spec["ConfigurationSpace"]["TuningParameters"][0]["Values"] = {0};
  Json& arguments = spec["KernelSpecification"]["Arguments"];
  arguments[1]["Size"] = 5;
  save(spec, kCudaSource);
  CHECK_MENTIONS(tune().err, "the variable weights has 16 bytes, and the spec's has 20");
  arguments[3]["Fields"].erase(0);
  save(spec, kCudaSource);
  CHECK_MENTIONS(tune().err, "extent does not suit scale<float, VARIANT>: the kernel declares 8 bytes");
}

TEST_CASE_FIXTURE(CudaBox, "the real NVRTC compiles with the toolkit's headers and any parameter's name" *
                               doctest::skip(lacks_nvrtc())) {
  save(parse_json(R"({
    "Unchecked": true,
    "ConfigurationSpace": {"TuningParameters": [{"Name": "WIDTH", "Values": [1, 2, 3]}, {"Name": "loop_unroll_factor", "Values": [0]}]},
    "KernelSpecification": {
      "Language": "CUDA", "KernelFile": "scale.cl", "KernelName": "inner::fill<__half, WIDTH>", "ProblemSize": 4,
      "CompilerOptions": ["-use_fast_math"], "Macros": [{"Name": "size", "Value": 4}],
      "Arguments": [{"Type": "half", "MemoryType": "Vector", "Size": 1024}]}})"),
       R"(#undef size
#include <cuda_fp16.h>
namespace inner {
template <typename Real, int Width>
__global__ void fill(Real* out) {
  static_assert(Width != 3 && block_size_y == 1, "too wide");
#pragma unroll loop_unroll_factor
  for (int i = 0; i < Width; ++i) out[threadIdx.x * Width + i] = __float2half(1);
}
})");
  const Run tuned = tune("driver");
  REQUIRE_MESSAGE(tuned.status == 0, tuned.err);
  CHECK_MENTIONS(tuned.err, "is Unchecked");
  CHECK(outcomes("").at("fill WIDTH=2 loop_unroll_factor=0").has_time());
  CHECK_MENTIONS(outcomes("").at("fill WIDTH=3 loop_unroll_factor=0").failure,
                 "scale.cl(6): error: static assertion failed");
}

}  // namespace hone::test
