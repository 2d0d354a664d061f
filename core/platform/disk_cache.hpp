#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/platform/files.hpp"

namespace hone {

/// Bytes that took long to make. Never fails: what is damaged or cannot be written is simply absent.
class DiskCache {
 public:
  static constexpr uintmax_t kUsualLimit = uintmax_t{1} << 30U;

  /// An empty folder keeps nothing. Past the limit, the entries that were used longest ago are removed.
  explicit DiskCache(Path folder, uintmax_t limit_bytes = kUsualLimit)
      : folder_(std::move(folder)), limit_bytes_(limit_bytes) {}
  /// HONE_CACHE, else hone/ in the user's cache folder.
  static DiskCache for_user();

  [[nodiscard]] bool enabled() const { return !folder_.empty(); }
  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] std::optional<std::string> find(std::string_view key) const;
  void keep(std::string_view key, std::string_view bytes) const;

 private:
  [[nodiscard]] Path file(std::string_view key) const;

  Path folder_;
  uintmax_t limit_bytes_;
};

}  // namespace hone
