#pragma once

#include "core/error.hpp"
#include "core/files.hpp"

namespace hone::tuner {

/// Removes a folder when it goes out of scope.
class ScratchFolder {
 public:
  explicit ScratchFolder(Path path) : path_(std::move(path)) {
    std::error_code failure;
    create_directories(path_, failure);
    if (failure) throw Error(path_.string(), ": cannot be created: ", failure.message());
  }
  static ScratchFolder temporary() {
    std::string name = (std::filesystem::temp_directory_path() / "hone-XXXXXX").string();
    if (::mkdtemp(name.data()) == nullptr) throw Error(name, ": cannot be created: ", system_reason());
    return ScratchFolder(name);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    if (!kept_) remove_all(path_, ignored);
  }

  void keep(bool kept) { kept_ = kept; }
  [[nodiscard]] const Path& path() const { return path_; }

 private:
  Path path_;
  bool kept_ = false;
};

}  // namespace hone::tuner
