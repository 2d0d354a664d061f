#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hone {

using Path = std::filesystem::path;

/// No file that is read whole may be larger, unpacked.
inline constexpr size_t kMaxFileBytes = size_t{1} << 30U;

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  /// False, with errno set, unless every byte was written.
  [[nodiscard]] bool write(std::string_view bytes) const;

 private:
  int number_ = -1;
};

/// The text for the current errno.
std::string system_reason();

std::string read_file(const Path& path);

/// Replaces the file in one step, creating its folders. Returns false, and keeps the file's
/// time stamp, if it already has this content.
bool write_file(const Path& path, std::string_view content);

Descriptor open_for_append(const Path& path);

/// The path itself if it is a file, else the files below it in sorted order, less hidden ones.
std::vector<Path> files_under(const Path& path);

/// The variable's value, or empty.
std::string environment(const char* name);

}  // namespace hone
