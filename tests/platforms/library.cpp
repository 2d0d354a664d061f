// libhone against plain loops, which need no reference library on the platform.
#define DOCTEST_CONFIG_IMPLEMENT
#include <numbers>
#include <numeric>

#include "core/platform/files.hpp"
#include "core/platform/scratch_folder.hpp"
#include "hone/hone.hpp"
#include "tests/platforms/device_data.hpp"

namespace hone::test {

TEST_CASE_TEMPLATE("gemm", Number, float, std::complex<double>) {
  const Product<Number> p;
  const Status status =
      gemm<Number>(Layout::row_major, Transpose::no, Transpose::no, p.kM, p.kN, p.kK, 2, {p.a.buffer(), p.kK},
                   {p.b.buffer(), p.kN}, -1, {p.c.buffer(), p.kN}, shared_session().queue());
  REQUIRE_MESSAGE(status.ok(), std::string(status.message()));
  CHECK(p.error() < 1e-4);
}

TEST_CASE("dot, and a vector that is too short") {
  const DeviceData<float> x(1001);
  const DeviceData<float> y(2002);
  const DeviceData<float> result(1);
  REQUIRE(dot<float>(1001, x.buffer(), {y.buffer(), 1}, result.buffer(), shared_session().queue()).ok());
  CHECK(result.distance_from({std::inner_product(x.host.begin(), x.host.end(), y.host.begin() + 1, 0.0F)}) < 1e-3);
  const Status refused = dot<float>(1002, x.buffer(), y.buffer(), result.buffer(), shared_session().queue());
  CHECK(refused.code == HONE_BUFFER_TOO_SMALL);
  CHECK(contains(refused.message(), "x "));
}

TEST_CASE("a Fourier transform") {
  constexpr size_t kLength = 60;
  const DeviceData<std::complex<float>> input(kLength);
  const DeviceData<std::complex<float>> output(kLength);
  FftPlan plan;
  REQUIRE(plan.create(fft_description<float>(FftDirection::forward, {kLength}), shared_session().queue()).ok());
  REQUIRE(plan.execute(input.buffer(), output.buffer(), shared_session().queue()).ok());
  std::vector<std::complex<float>> expected(kLength);
  for (size_t i = 0; i < kLength * kLength; ++i) {
    const auto turns =
        static_cast<float>(i / kLength * (i % kLength) % kLength) / kLength;  // NOLINT(bugprone-integer-division)
    expected[i / kLength] += input.host[i % kLength] * std::polar(1.0F, -2 * std::numbers::pi_v<float> * turns);
  }
  CHECK(output.distance_from(expected) < 1e-4);
}

}  // namespace hone::test

int main(int argc, char** argv) {
  using namespace hone;
  const ScratchFolder scratch;
  const Path cache = scratch.path() / path_from_utf8("Zürich 缓存");
  if (hone_set_cache(utf8(cache).c_str()) != HONE_SUCCESS || hone_set_database("") != HONE_SUCCESS) return 1;
  const int status = doctest::Context(argc, argv).run();
  if (status != 0 || (exists(cache) && !files_under(cache).empty())) return status;
  warn("no program was kept in the cache folder");
  return 1;
}
