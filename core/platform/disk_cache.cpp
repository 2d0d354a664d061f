#include "core/platform/disk_cache.hpp"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <map>
#include <mutex>
#include <tuple>

#include "core/error.hpp"

namespace hone {
namespace {

// A driver may crash on a damaged binary, so it only ever gets one whose seal matches.
std::string seal(std::string_view key, std::string_view bytes) {
  return formatted("hone {}\n", hex(stable_hash(formatted("{}{}", bytes, key))));
}

bool is_entry(const Path& file) {
  constexpr size_t kHashDigits = 16;
  const std::string stem = utf8(file.stem());
  return file.extension() == ".bin" && stem.size() == kHashDigits &&
         stem.find_first_not_of("0123456789abcdef") == std::string::npos;
}

// The folder may be one that the user keeps other files in.
bool is_sealed(const Path& file) {
  std::string word;
  std::ifstream(file, std::ios::binary) >> std::setw(8) >> word;
  return word == "hone";
}

// Returns the bytes that are left. Once it removes any, it makes room for many more entries.
uintmax_t trim_folder(const Path& folder, uintmax_t limit) {
  std::vector<std::tuple<std::filesystem::file_time_type, uintmax_t, Path>> entries;
  uintmax_t total = 0;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder, failure); entry != end(entry); entry.increment(failure)) {
    std::error_code gone;
    const uintmax_t bytes = entry->file_size(gone);
    if (gone || !is_entry(entry->path())) continue;
    entries.emplace_back(entry->last_write_time(gone), bytes, entry->path());
    total += bytes;
  }
  if (total <= limit) return total;
  std::ranges::sort(entries);
  for (const auto& [time, bytes, file] : entries) {
    if (total <= limit / 4 * 3) break;
    if (is_sealed(file)) remove(file, failure);
    total -= bytes;
  }
  return total;
}

// A process lists a folder once, and from then on counts what it adds.
void count_towards_limit(const Path& folder, uintmax_t limit, uintmax_t added) {
  static std::mutex mutex;
  static std::map<Path, uintmax_t> totals;
  const std::lock_guard lock(mutex);
  const auto [total, is_new] = totals.try_emplace(folder);
  total->second += added;
  if (is_new || total->second > limit) total->second = trim_folder(folder, limit);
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
    if (!content.starts_with(seal(key, bytes))) return std::nullopt;
    // Its time says when it was last used, to within an hour.
    const auto now = std::filesystem::file_time_type::clock::now();
    if (last_write_time(file(key), absent) < now - std::chrono::hours(1)) last_write_time(file(key), now, absent);
    return bytes;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void DiskCache::keep(std::string_view key, std::string_view bytes) const {
  try {
    if (!enabled()) return;
    const std::string content = formatted("{}{}", seal(key, bytes), bytes);
    write_file(file(key), content);
    count_towards_limit(folder_, limit_bytes_, content.size());
  } catch (const Error&) {
    // A read-only cache costs the next process a compilation, and nothing else.
  }
}

}  // namespace hone
