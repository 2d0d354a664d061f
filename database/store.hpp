#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/platform/files.hpp"
#include "database/results.hpp"

namespace hone {

/// Begins the name of the folder in which a run of the tuner keeps its journal and programs.
inline constexpr std::string_view kWorkFolderPrefix = ".hone-work-";

/// A database folder: one file per subject, at FAMILY/PRECISION/VENDOR/DEVICE.json. The output of
/// `hone tune` is such a folder too.
class Store {
 public:
  explicit Store(Path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] Path path_of(const Subject& subject) const;
  /// Whether a file about this subject lies there, or where the release that wrote it spelt its device.
  [[nodiscard]] bool is_in_place(const Path& file, Subject subject) const;
  void require_folder() const;
  /// Whether any result file lies in its proper place.
  [[nodiscard]] bool holds_results() const;
  /// Throws if the folder is missing.
  [[nodiscard]] std::vector<Path> files() const;
  /// The family under which one of those files lies.
  [[nodiscard]] std::string family_folder(const Path& file) const;
  /// Throws an error that names the file.
  static Results read(const Path& file);
  /// The same, but it may leave out the problems.
  static Results read_head(const Path& file);
  static Database read(std::span<const Path> files);
  [[nodiscard]] Database load() const { return read(files()); }
  /// Loads one family at a time, which bounds the memory that a large database takes.
  void for_each_family(const std::function<void(const Database&)>& visit) const;

  /// Creates the folder if need be, and writes nothing unless every file it touches can be read.
  /// Returns the number of files that changed.
  size_t merge(Database incoming) const;  // NOLINT(modernize-use-nodiscard)
  /// Lets `change` edit the results in each file whose subject is wanted, and writes those that differ back to where
  /// they lie. A file that is left without a problem is removed. No other file is touched.
  size_t edit(const std::function<bool(const Subject&)>& wanted,  // NOLINT(modernize-use-nodiscard)
              const std::function<void(Results&)>& change) const;

  /// Writes each file in today's form and place. One that only a link leads to is copied there, and not removed.
  size_t repair() const;  // NOLINT(modernize-use-nodiscard)

  /// Removes every result file, damaged ones too, and what stopped runs have left. Other files stay. Returns the number
  /// of result files.
  size_t clear() const;  // NOLINT(modernize-use-nodiscard)

 private:
  /// Held while reading and writing, so that two writers lose nothing.
  [[nodiscard]] Descriptor lock() const;
  [[nodiscard]] std::vector<Path> earlier_spellings(const Subject& subject) const;
  [[nodiscard]] size_t write(const Database& database) const;

  static void free_rows(Database& database);

  Path folder_;
};

}  // namespace hone
