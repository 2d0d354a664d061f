#pragma once

#include <span>

#include "core/error.hpp"
#include "core/platform/shared_library.hpp"

namespace hone::cuda {

/// One of NVIDIA's libraries, which is loaded at run time, so that Hone builds and runs without it.
class Library {
 public:
  /// Takes the first of the files that has the function `proof`, or throws `absence`.
  Library(std::span<const std::string> files, const char* proof, std::string_view absence) {
    for (const std::string& file : files) {
      if (void* function = load_function(file.c_str(), proof)) {
        name_ = file;
        file_ = module_of(function);
        return;
      }
    }
    throw Error(absence);
  }

  [[nodiscard]] const Path& file() const { return file_; }
  [[nodiscard]] bool has(const char* name) const { return find(name) != nullptr; }

  /// The arguments must have the very types that the function declares.
  template <typename Result = int, typename... Arguments>
  auto function(const char* name) const {
    void* found = find(name);
    if (found == nullptr) throw Error("{} lacks {}. Install a newer CUDA", utf8(file_), name);
    return reinterpret_cast<Result (*)(Arguments...)>(found);
  }

  template <typename Result = int, typename... Arguments>
  Result call(const char* name, Arguments... arguments) const {
    return function<Result, Arguments...>(name)(arguments...);
  }

 private:
  [[nodiscard]] void* find(const char* name) const { return load_function(name_.c_str(), name); }

  std::string name_;
  Path file_;
};

}  // namespace hone::cuda
