#include "platform/disk_cache.hpp"

#include "core/error.hpp"

namespace hone {
namespace {

// A driver may crash on a damaged binary, so it only ever gets one whose seal matches.
std::string seal(std::string_view key, std::string_view bytes) {
  return concat("hone ", hex(stable_hash(concat(bytes, key))), '\n');
}

}  // namespace

DiskCache DiskCache::for_user() {
  if (const Path own = path_in_environment("HONE_CACHE"); !own.empty()) return DiskCache(own);
  const Path shared = user_cache_folder();
  return DiskCache(shared.empty() ? shared : shared / "hone");
}

Path DiskCache::file(std::string_view key) const { return folder_ / (hex(stable_hash(key)) + ".bin"); }

std::optional<std::string> DiskCache::find(std::string_view key) const {
  std::error_code absent;
  if (!enabled() || !is_regular_file(file(key), absent)) return std::nullopt;
  try {
    const std::string content = read_file(file(key));
    std::string bytes = content.substr(content.find('\n') + 1);
    if (content.starts_with(seal(key, bytes))) return bytes;
  } catch (const Error&) {
    return std::nullopt;
  }
  return std::nullopt;
}

void DiskCache::keep(std::string_view key, std::string_view bytes) const {
  try {
    if (enabled()) write_file(file(key), concat(seal(key, bytes), bytes));
  } catch (const Error&) {
    // A read-only cache costs the next process a compilation, and nothing else.
  }
}

}  // namespace hone
