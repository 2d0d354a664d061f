// How the runs on one problem add up. No run is changed or dropped, and none overrules what it did not measure.
#pragma once

#include <vector>

#include "database/results.hpp"

namespace hone {

/// The runs, with the outcomes that count today:
///
/// - Only the newest driver that has a winner gives times. Runs that name no driver count as that one's.
/// - Among its runs, a configuration's latest outcome replaces its earlier ones. Once confirmed, it stays so.
/// - A wrong answer stays for good, on any driver.
/// - A run whose reference the latest run contradicts does not count at all.
///
/// The order of the runs does not matter, nor does repeating one.
Trials add_up(std::vector<Trials> runs);

/// Whether both are drivers of one platform, and the first has the lower version.
bool is_older_driver(std::string_view driver, std::string_view other);

/// For TuningRun::digest: a hash of the outcomes that belong to no run yet.
std::string digest_of(const Results& results);

}  // namespace hone
