#include "platform/files.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <set>

#include "core/error.hpp"

namespace hone {

namespace fs = std::filesystem;

std::string read_file(const Path& path) {
  const Descriptor file = open_for_reading(path);
  const auto check_size = [&](size_t bytes) {
    if (bytes > kMaxFileBytes) throw Error(utf8(path), ": larger than the limit of 1 GiB");
  };
  std::string content;
  std::error_code not_regular;
  if (const size_t size = fs::file_size(path, not_regular); !not_regular) {
    check_size(size);
    content.reserve(size);
  }
  std::array<char, 1U << 16U> block;
  while (const ptrdiff_t count = file.read(block)) {
    if (count < 0) throw Error(utf8(path), ": cannot be read: ", system_reason());
    check_size(content.size() + static_cast<size_t>(count));
    content.append(block.data(), static_cast<size_t>(count));
  }
  return content;
}

std::vector<Path> files_under(const Path& path) {
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  if (status.type() == fs::file_type::not_found) throw Error(utf8(path), ": no such file or folder");
  if (failure) throw Error(utf8(path), ": cannot be read: ", failure.message());
  if (!is_directory(status)) return {path};

  std::vector<Path> files;
  std::set<Path> seen;
  // Links wait at the back, so that a folder is listed under its own name where it has one here.
  for (std::deque<Path> pending = {path}; !pending.empty();) {
    const Path folder = std::move(pending.front());
    pending.pop_front();
    if (!seen.insert(fs::weakly_canonical(folder, failure)).second) continue;
    for (fs::directory_iterator entry(folder, failure); !failure && entry != fs::end(entry); entry.increment(failure)) {
      if (utf8(entry->path().filename()).starts_with('.')) continue;
      std::error_code broken;
      if (entry->is_directory(broken)) {
        entry->is_symlink() ? pending.push_back(entry->path()) : pending.push_front(entry->path());
      } else if (broken || entry->is_regular_file()) {
        files.push_back(entry->path());
      }
    }
    if (failure) throw Error(utf8(folder), ": cannot be read: ", failure.message());
  }
  std::ranges::sort(files, {}, [](const Path& file) -> const Path::string_type& { return file.native(); });
  return files;
}

void make_folder(const Path& folder) {
  std::error_code failure;
  create_directories(folder, failure);
  if (failure) throw Error(utf8(folder), ": cannot be created: ", failure.message());
}

}  // namespace hone
