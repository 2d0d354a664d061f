#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/files.hpp"

namespace hone {

/// Bytes that took long to make. Never fails: what is damaged or cannot be written is simply absent.
class DiskCache {
 public:
  /// An empty folder keeps nothing.
  explicit DiskCache(Path folder) : folder_(std::move(folder)) {}
  /// HONE_CACHE, else hone/ in the user's cache folder.
  static DiskCache for_user();

  [[nodiscard]] bool enabled() const { return !folder_.empty(); }
  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] std::optional<std::string> find(std::string_view key) const;
  void keep(std::string_view key, std::string_view bytes) const;

 private:
  [[nodiscard]] Path file(std::string_view key) const;

  Path folder_;
};

}  // namespace hone
