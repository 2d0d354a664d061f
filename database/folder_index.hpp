#pragma once

#include "database/store.hpp"

namespace hone {

/// Finds the files of a database by family and precision, without reading or even listing the others.
class FolderIndex {
 public:
  struct File {
    Path path;
    /// What the file says before its measurements.
    Results head;
  };

  /// Throws if the folder is missing.
  explicit FolderIndex(const Path& folder);

  [[nodiscard]] std::set<std::string> families() const;
  [[nodiscard]] std::vector<File> files(std::string_view family, Precision precision) const;
  /// Those that lie where Hone puts this device's results, found without reading any.
  [[nodiscard]] std::vector<Path> files_of(const Identity& device) const;
  /// All files of a family in a precision, read whole.
  [[nodiscard]] Database load(std::string_view family, Precision precision) const;
  /// The same for each family and precision that these results have.
  [[nodiscard]] Database load_like(const Database& others) const;

 private:
  Path folder_;
  /// The folders that have a folder for some precision.
  std::set<std::string> family_folders_;
  /// Files that lie anywhere else.
  std::vector<File> strays_;
};

}  // namespace hone
