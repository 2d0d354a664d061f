// What a warm call spends on finding its kernel, through libhone's public API.
#include "cli/shared_options.hpp"
#include "cli/tables.hpp"
#include "hone/hone.h"
#include "runtime/opencl/devices.hpp"
#include "tuner/measure/timing.hpp"

namespace hone::bench {
namespace {

constexpr size_t kProblems = 256;
constexpr size_t kRounds = 400;

int run(const cli::Arguments& arguments) {
  const Session session(find_device(arguments.text("device")));
  const tuner::Timed look_up_all = tuner::timed(
      [&] {
        for (size_t i = 0; i < kProblems * kRounds; ++i) {
          const size_t m = 1024 + 8 * (i * 37 % kProblems);
          if (hone_gemm_kernel(HONE_F32, HONE_COLUMN_MAJOR, HONE_NO_TRANSPOSE, HONE_NO_TRANSPOSE, m, 1024, 1024, 1,
                               session.queue(), nullptr, 0) != HONE_SUCCESS)
            throw Error(hone_last_error());
        }
      },
      [] {});
  look_up_all(1);
  const double nanoseconds = 1e3 * tuner::race(std::array{look_up_all}, {}).medians.front() / (kProblems * kRounds);
  std::puts(formatted("{} ns for a cached lookup among {} problems", cli::figure(nanoseconds, 3), kProblems).c_str());
  return 0;
}

}  // namespace
}  // namespace hone::bench

int main(int argc, char** argv) {
  using namespace hone::cli;
  return run_program({"hone-bench-lookup",
                      "Times the library's cached lookup",
                      "hone-bench-lookup",
                      {kDeviceOption},
                      hone::bench::run},
                     argc, argv);
}
