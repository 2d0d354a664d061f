#include "core/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

#include "core/error.hpp"

namespace hone {

namespace fs = std::filesystem;

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

bool Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(number_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
  return true;
}

std::string system_reason() { return std::generic_category().message(errno); }

std::string read_file(const Path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw Error(path.string(), ": cannot be read: ", system_reason());
  std::string content;
  std::array<char, 1U << 16U> block;
  while (const ssize_t count = ::read(file.number(), block.data(), block.size())) {
    if (count < 0 && errno != EINTR) throw Error(path.string(), ": cannot be read: ", system_reason());
    if (count > 0) content.append(block.data(), static_cast<size_t>(count));
    if (content.size() > kMaxFileBytes) throw Error(path.string(), ": larger than the limit of 1 GiB");
  }
  return content;
}

bool write_file(const Path& path, std::string_view content) {
  std::error_code problem;
  if (fs::file_size(path, problem) == content.size() && read_file(path) == content) return false;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), problem);

  // Hidden, so that a reader of the folder never takes a leftover for data.
  const Path draft = path.parent_path() / concat(".hone-", ::gettid(), ".tmp");
  const Descriptor file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file || !file.write(content) || ::rename(draft.c_str(), path.c_str()) != 0) {
    const std::string reason = system_reason();
    fs::remove(draft, problem);
    throw Error(path.string(), ": cannot be written: ", reason);
  }
  return true;
}

Descriptor open_for_append(const Path& path) {
  Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!file) throw Error(path.string(), ": cannot be written: ", system_reason());
  return file;
}

std::vector<Path> files_under(const Path& path) {
  if (!fs::exists(path)) throw Error(path.string(), ": no such file or folder");
  if (!fs::is_directory(path)) return {path};
  std::vector<Path> files;
  for (auto entry = fs::recursive_directory_iterator(path); entry != fs::end(entry); ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      files.push_back(entry->path());
    }
  }
  std::ranges::sort(files, {}, [](const Path& file) -> const std::string& { return file.native(); });
  return files;
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace hone
