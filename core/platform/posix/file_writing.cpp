// A file is replaced by renaming a draft over it. A draft's writer holds a lock on it, which tells it from one
// that a killed process left.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>

#include "core/error.hpp"
#include "core/platform/files.hpp"
#include "core/platform/random_name.hpp"

namespace hone {
namespace {

// Hidden, so that no reader of the folder takes a draft for data.
constexpr std::string_view kDraftPrefix = ".hone-";
constexpr std::string_view kDraftSuffix = ".tmp";
constexpr int kMaxLinks = 40;

[[noreturn]] void fail_to_write(const Path& path) {
  throw Error("{}: cannot be written: {}", path.string(), system_reason());
}

Path folder_of(const Path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

class Draft {
 public:
  /// Errors name `purpose`.
  Draft(const Path& folder, const Path& purpose) {
    do {
      path_ = folder / formatted("{}{}{}", kDraftPrefix, random_name(), kDraftSuffix);
      file_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
      if (!file_) fail_to_write(purpose);
      file_.lock(Descriptor::Lock::exclusive);
    } while (!file_.is_at(path_));
  }
  Draft(const Draft&) = delete;
  ~Draft() {
    if (!path_.empty()) ::unlink(path_.c_str());
  }

  [[nodiscard]] bool write(std::string_view content) const { return file_.write(content); }

  [[nodiscard]] bool replace(const Path& target) {
    if (struct stat old{}; ::stat(target.c_str(), &old) == 0) {
      [[maybe_unused]] const int only_root_may = ::fchown(file_.number(), old.st_uid, old.st_gid);
      ::fchmod(file_.number(), old.st_mode & 0777U);
    }
    if (::rename(path_.c_str(), target.c_str()) != 0) return false;
    path_.clear();
    return true;
  }

 private:
  Path path_;
  Descriptor file_;
};

void remove_abandoned_drafts(const Path& folder) {
  if (!is_first_visit(folder)) return;
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry(folder, ignored); entry != end(entry); entry.increment(ignored)) {
    const std::string_view path = entry->path().native();
    if (!path.ends_with(kDraftSuffix) || !entry->path().filename().string().starts_with(kDraftPrefix)) continue;
    const Descriptor draft(::open(entry->path().c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
    if (draft && draft.try_lock()) ::unlink(entry->path().c_str());
  }
}

// Where the links lead. It stops at one of this process's descriptors, such as /dev/stdout, and returns its number too.
std::pair<Path, int> destination(Path path) {
  std::error_code ignored;
  for (int links = 0; links < kMaxLinks && is_symlink(symlink_status(path, ignored)); ++links) {
    if (equivalent(folder_of(path), "/dev/fd", ignored))
      return {path, static_cast<int>(parse_integer(path.filename().string()).value_or(-1))};
    path = path.parent_path() / read_symlink(path);
  }
  return {path, -1};
}

}  // namespace

bool write_file(const Path& path, std::string_view content) {
  const auto [target, descriptor] = destination(path);
  std::error_code absent;
  const std::filesystem::file_status kind = status(target, absent);
  if (descriptor >= 0 || (exists(kind) && !is_regular_file(kind)) ||
      absent == std::errc::too_many_symbolic_link_levels) {
    std::fflush(stdout);
    const Descriptor stream(descriptor >= 0 ? ::dup(descriptor) : ::open(target.c_str(), O_WRONLY | O_CLOEXEC));
    if (!stream || !stream.write(content)) fail_to_write(path);
    return true;
  }

  const Path folder = folder_of(target);
  remove_abandoned_drafts(folder);
  if (file_size(target, absent) == content.size() && read_file(target) == content) return false;
  if (exists(kind) && ::access(target.c_str(), W_OK) != 0) fail_to_write(path);
  make_folder(folder);
  Draft draft(folder, path);
  if (!draft.write(content) || !draft.replace(target)) fail_to_write(path);
  return true;
}

void require_room(const Path& folder, size_t bytes) {
  // A file system may store zeros in no space at all.
  std::string filler(bytes, ' ');
  std::minstd_rand random(static_cast<unsigned>(bytes));
  for (char& byte : filler) byte = static_cast<char>(random());
  const Draft draft(folder, folder);
  if (!draft.write(filler)) fail_to_write(folder);
}

}  // namespace hone
