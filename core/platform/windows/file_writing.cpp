// A file is replaced by renaming a draft over it.
#include <thread>

#include "core/error.hpp"
#include "core/platform/files.hpp"
#include "core/platform/random_name.hpp"
#include "core/platform/windows/system.hpp"

namespace hone {
namespace {

// No reader of the folder takes a name with a leading dot for data.
constexpr std::wstring_view kDraftPrefix = L".hone-";
constexpr std::chrono::hours kAgeOfAbandonedDraft(1);
// Virus scanners and other readers hold a file for a moment.
constexpr int kRenameAttempts = 40;
constexpr std::chrono::milliseconds kRenamePause(50);

[[noreturn]] void fail_to_write(const Path& path) {
  const std::string reason = system_reason();
  throw Error("{}: cannot be written: {}", utf8(path), reason);
}

class Draft {
 public:
  /// Errors name `purpose`.
  Draft(const Path& folder, const Path& purpose) {
    path_ = folder / kDraftPrefix;
    path_ += random_name() + ".tmp";
    file_ = open_shared(path_, GENERIC_WRITE, CREATE_NEW);
    if (!file_) fail_to_write(purpose);
  }
  Draft(const Draft&) = delete;
  ~Draft() { ::DeleteFileW(path_.c_str()); }

  [[nodiscard]] bool write(std::string_view content) const { return file_.write(content); }

  [[nodiscard]] bool replace(const Path& target) {
    file_ = Descriptor();
    for (int attempt = 1; ::MoveFileExW(path_.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) == 0; ++attempt) {
      if (attempt == kRenameAttempts) return false;
      std::this_thread::sleep_for(kRenamePause);
    }
    return true;
  }

 private:
  Path path_;
  Descriptor file_;
};

void remove_abandoned_drafts(const Path& folder) {
  if (!is_first_visit(folder)) return;
  std::error_code ignored;
  const auto long_ago = std::filesystem::file_time_type::clock::now() - kAgeOfAbandonedDraft;
  for (std::filesystem::directory_iterator entry(folder, ignored); entry != end(entry); entry.increment(ignored)) {
    if (entry->path().filename().native().starts_with(kDraftPrefix) && entry->path().extension() == ".tmp" &&
        entry->last_write_time(ignored) < long_ago)
      remove(entry->path(), ignored);
  }
}

}  // namespace

bool write_file(const Path& path, std::string_view content) {
  // Such as NUL, CON or a pipe.
  if (const Descriptor stream = open_shared(path, GENERIC_WRITE, OPEN_EXISTING);
      stream && ::GetFileType(handle_of(stream)) != FILE_TYPE_DISK) {
    if (!stream.write(content)) fail_to_write(path);
    return true;
  }
  std::error_code absent;
  const Path target = is_symlink(path, absent) ? weakly_canonical(path) : absolute(path);
  remove_abandoned_drafts(target.parent_path());
  if (file_size(target, absent) == content.size() && read_file(target) == content) return false;
  make_folder(target.parent_path());
  Draft draft(target.parent_path(), path);
  if (!draft.write(content) || !draft.replace(target)) fail_to_write(path);
  return true;
}

void require_room(const Path& folder, size_t bytes) {
  const Draft draft(folder, folder);
  if (!draft.write(std::string(bytes, ' '))) fail_to_write(folder);
}

}  // namespace hone
