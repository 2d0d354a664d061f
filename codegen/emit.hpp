#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/family.hpp"
#include "database/store.hpp"

namespace hone::codegen {

/// Generated text, made in full before any file is touched. The same database always gives the same bytes.
struct Output {
  std::map<Path, std::string> files;
  /// What was left out, and why.
  std::vector<std::string> notes;

  /// Writes only the files that differ, and returns their number.
  size_t write(const Path& folder) const {  // NOLINT(modernize-use-nodiscard)
    size_t changed = 0;
    for (const auto& [name, text] : files) changed += write_file(folder / name, text) ? 1 : 0;
    return changed;
  }
};

/// A constexpr table for each of Hone's families, tables.hpp, which lists them, and if asked for, a
/// standalone header for every other family.
Output hone_headers(const Store& store, std::span<const Family> families, bool with_standalone);

/// The parameters that libhone_clblast gives CLBlast.
std::string clblast_overrides_header(const Store& store);

/// A header with a lookup function that needs nothing but C++17. The database holds one family.
std::string standalone_header(const Database& family);

/// CLBlast's <family>/<family>_<precision>.hpp for each of its families that has results.
Output clblast_headers(const Store& store);

/// The headers of a CLBlast checkout that gain or change rows, by their path within it.
Output clblast_tree_update(const Store& store, const Path& tree);

/// Files as CLBlast's tuners write them, for its database.py.
Output clblast_json(const Database& database);

}  // namespace hone::codegen
