#pragma once

#include "core/platform/files.hpp"

namespace hone::tuner {

/// The hidden folder in --out that holds journals and compiled candidates. Runs share it, and the last one to leave
/// removes it, unless a journal there waits for its run to resume.
class WorkFolder {
 public:
  explicit WorkFolder(Path path);
  WorkFolder(const WorkFolder&) = delete;
  ~WorkFolder();

  [[nodiscard]] const Path& path() const { return path_; }
  /// The same work finds the same journal.
  [[nodiscard]] Path journal(std::string_view work) const;

 private:
  Path path_;
  Descriptor lock_;
};

}  // namespace hone::tuner
