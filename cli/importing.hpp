// What the commands that read results and databases share.
#pragma once

#include "cli/command.hpp"
#include "database/import/recognition.hpp"
#include "database/plausibility.hpp"

namespace hone::cli {

/// Those that supply what a file does not say.
Options import_options();
/// Reads the argument `inputs`, and prints the warnings and errors. Throws if a stored problem cannot be read.
Imported imported_from(const Arguments& arguments);

void warn_of(std::span<const Doubt> doubts);

/// --family, --precision and --device, as filters.
Options filter_options();
inline constexpr Option kDatabaseOption{"--db", "DIR", "The database. Default: yours"};
bool is_selected(const Subject& subject, const Arguments& arguments);
/// What they select of a database.
Database selected(const Path& folder, const Arguments& arguments);

}  // namespace hone::cli
