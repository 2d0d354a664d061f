#pragma once

#include "core/platform/descriptor.hpp"

namespace hone {

/// A new temporary folder, which is removed when this goes out of scope.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace hone
