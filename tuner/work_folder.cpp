#include "tuner/work_folder.hpp"

#include "core/error.hpp"

namespace hone::tuner {

constexpr std::string_view kJournalExtension = ".jsonl";

WorkFolder::WorkFolder(Path path) : path_(std::move(path)) {
  // Another run may be removing it just now.
  do {
    make_folder(path_);
    lock_ = open_folder(path_);
    lock_.lock(Descriptor::Lock::shared);
  } while (!lock_.is_at(path_));
}

WorkFolder::~WorkFolder() {
  if (!lock_.try_lock()) return;
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry(path_, ignored); entry != end(entry); entry.increment(ignored)) {
    if (entry->path().extension() == kJournalExtension && entry->file_size(ignored) > 0) return;
  }
  remove_all(path_, ignored);
}

Path WorkFolder::journal(std::string_view work) const {
  return path_ / formatted("journal-{}{}", hex(stable_hash(work)), kJournalExtension);
}

}  // namespace hone::tuner
