#pragma once

// Has hone-worker tune some calls, for the C API. The job goes to it as a line of JSON, and any further line cancels
// it. It answers with a line for each report of progress, and a last one that has "gain", "cancelled" or "error".

#include "core/json.hpp"
#include "database/user_database.hpp"
#include "hone/hone.h"

namespace hone {

/// `job` has the "records" of CallTally, and for a user's kernel its "spec". Returns whether anything was stored.
bool run_tuning_job(Json job, const UserDatabase& database, const hone_tuning* options, hone_gain* gain);

}  // namespace hone
