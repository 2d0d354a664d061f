#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace hone::cli;
  return run_program({"hone",
                      "Tunes GPU kernels and compiles the results into a library's defaults",
                      "hone tune -- ./your-program",
                      {},
                      {},
                      {devices_command(), problems_command(), plan_command(), tune_command(), merge_command(),
                       emit_command(), lookup_command(), bench_command(), verify_command(), warm_command(),
                       report_command(), replay_command(), db_command()}},
                     argc, argv);
}
