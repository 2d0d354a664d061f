#pragma once

#include <span>

#include "core/platform/files.hpp"
#include "database/import/importer.hpp"

namespace hone {

struct Imported {
  Database database;
  size_t files = 0;
  /// Each begins with its file's name.
  std::vector<std::string> warnings, errors;
};

/// Reads files, folders, archives and libraries' checkouts, telling the formats apart by their content.
/// A file that has an error contributes nothing.
Imported import_results(std::span<const Path> inputs, const ImportHints& hints);

}  // namespace hone
