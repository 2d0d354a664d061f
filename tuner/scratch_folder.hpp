#pragma once

#include <cstdlib>

#include "core/error.hpp"
#include "core/files.hpp"

namespace hone::tuner {

/// A new temporary folder, which is removed when this goes out of scope.
class ScratchFolder {
 public:
  ScratchFolder() {
    const Path parent = environment("TMPDIR").empty() ? "/tmp" : environment("TMPDIR");
    std::string name = (parent / "hone-XXXXXX").string();
    if (::mkdtemp(name.data()) == nullptr) throw Error(parent.string(), ": cannot be written: ", system_reason());
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    remove_all(path_, ignored);
  }

  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace hone::tuner
