#pragma once

#include <memory>

#include "core/platform/disk_cache.hpp"
#include "database/folder_index.hpp"
#include "database/packing.hpp"
#include "database/table_source.hpp"

namespace hone {

/// The tables of one family and precision in a database folder. Each is built once, and then comes from the disk cache
/// until one of its members' files changes.
class FamilyTables {
 public:
  /// With `keeps_results`, no file is read twice, which takes the memory for all of them.
  FamilyTables(const Family& family, Precision precision, std::vector<FolderIndex::File> files, DiskCache cache,
               bool keeps_results);

  /// With the members of each, which are equal for groups that have the same table.
  [[nodiscard]] const std::map<Group, std::vector<size_t>>& groups() const { return groups_; }
  [[nodiscard]] const Table& table(const Group& group);

 private:
  struct Member {
    /// A device's results may lie in several files.
    std::vector<Path> files;
    Results head;
    std::shared_ptr<const Results> results = {};
  };

  std::shared_ptr<const Results> results_of(Member& member) const;
  std::string packed(const std::vector<size_t>& members);

  Family family_;
  Precision precision_;
  DiskCache cache_;
  bool keeps_results_;
  std::vector<Member> members_;
  std::map<Group, std::vector<size_t>> groups_;
  std::map<std::vector<size_t>, PackedTables> tables_;
};

/// Throws BadDatabase, which begins with `prefix`, here and at any later lookup that meets a damaged file.
std::shared_ptr<const TableSource> folder_tables(const Path& folder, DiskCache cache, std::string prefix);

/// The same, but it is empty if the folder is missing, and from the first damaged file on, which it reports once.
std::shared_ptr<const TableSource> dispensable_folder_tables(const Path& folder, DiskCache cache);

/// Says, once in a process, that the user's database is not used, and why.
void warn_of_unusable_database(std::string_view reason);

}  // namespace hone
