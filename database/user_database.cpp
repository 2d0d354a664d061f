#include "database/user_database.hpp"

#include "database/folder_tables.hpp"

namespace hone {

Database UserDatabase::results_of(std::string_view family, Precision precision) const {
  if (std::error_code absent; folder.empty() || (named_by.empty() && !exists(folder, absent))) return {};
  try {
    return FolderIndex(folder).load(family, precision);
  } catch (const Error& failure) {
    if (!named_by.empty()) throw BadDatabase(failure.what());
    warn_of_unusable_database(failure.what());
    return {};
  }
}

}  // namespace hone
