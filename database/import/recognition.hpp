#pragma once

#include <span>

#include "database/import/importer.hpp"
#include "platform/files.hpp"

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
