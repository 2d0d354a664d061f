#include <cstdio>

#include "cli/commands.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "tuner/workers/worker.hpp"

int main(int argc, char** argv) {
  using namespace hone;
  using namespace hone::cli;
  try {
    if (argc == 2 && argv[1] == std::string_view("worker")) tuner::serve_as_worker();
    // Results appear as they come, in a pipe too.
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    const Command program{"hone", "Tunes OpenCL kernels and compiles the results into a library's defaults",
                          "hone tune --out results && hone merge results --db db && hone bench --db db", {}, {},
                          {devices_command(), problems_command(), plan_command(), tune_command(), merge_command(), emit_command(), lookup_command(),
                           bench_command(), verify_command(), report_command(), replay_command(), db_command()}};
    const int status = dispatch(program, argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw Error("standard output cannot be written");
    return status;
  } catch (const UsageError& failure) {
    note(failure.what());
    return kWrongUsage;
  } catch (const std::exception& failure) {
    note(failure.what());
    return kFailed;
  }
}
