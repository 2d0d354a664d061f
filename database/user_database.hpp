#pragma once

#include "core/platform/surroundings.hpp"
#include "database/selector.hpp"

namespace hone {

/// The database that the library and the commands use unless they are given one.
struct UserDatabase {
  /// Empty for none.
  Path folder;
  /// What named it, to blame if it is missing or damaged. Empty for the usual place, which is then passed over.
  std::string named_by = {};

  static UserDatabase of_environment() {
    const Path named = path_in_environment("HONE_DATABASE");
    return named.empty() ? UserDatabase{user_data_folder()} : UserDatabase{named, "HONE_DATABASE"};
  }

  void lay_over(Selector& selector, const DiskCache& cache = DiskCache::for_user()) const {
    if (folder.empty()) return;
    if (named_by.empty()) return selector.lay_over_if_usable(folder, cache);
    selector.lay_over(folder, cache, named_by + ": ");
  }

  /// What it has of one family. Throws BadDatabase.
  [[nodiscard]] Database results_of(std::string_view family, Precision precision) const;
};

}  // namespace hone
