#pragma once

#include "cli/command.hpp"

namespace hone::cli {

Command bench_command();
Command db_command();
Command review_command();
Command pack_command();
Command remove_command();
Command clear_command();
Command add_parameter_command();
Command prune_command();
Command devices_command();
Command emit_command();
Command lookup_command();
Command merge_command();
Command plan_command();
Command problems_command();
Command replay_command();
Command report_command();
Command tune_command();
Command verify_command();
Command warm_command();

}  // namespace hone::cli
