// The part of a Store that changes the folder, which the libraries do without.
#include <atomic>

#include "core/platform/parallel.hpp"
#include "database/results_json.hpp"
#include "database/store.hpp"

namespace hone {

Descriptor Store::lock() const {
  Descriptor folder = open_shared_folder(folder_);
  folder.lock(Descriptor::Lock::exclusive);
  return folder;
}

// An earlier release kept the vendor and marks such as (TM) in a device's name, and so in its file's.
std::vector<Path> Store::earlier_spellings(const Subject& subject) const {
  const Path file = path_of(subject);
  const std::string name = slug(subject.device.name);
  std::vector<Path> found;
  std::error_code absent;
  for (std::filesystem::directory_iterator entry(file.parent_path(), absent); entry != end(entry);
       entry.increment(absent)) {
    if (entry->path() == file || entry->path().extension() != ".json") continue;
    const std::string stem = entry->path().stem().string();
    std::vector<std::string_view> words = split(std::string_view(stem).substr(0, stem.rfind('-')), "-");
    const std::string spelt = join(words, "-");
    std::erase_if(words, [](std::string_view word) { return word == "r" || word == "tm"; });
    if (spelt != name && join(words, "-").ends_with(name) && read(entry->path()).subject == subject)
      found.push_back(entry->path());
  }
  return found;
}

size_t Store::write(const Database& database) const {
  std::vector<const Results*> all;
  for (const auto& entry : database.results()) all.push_back(&entry.second);
  std::atomic<size_t> changed = 0;
  parallel_for(all.size(),
               [&](size_t i) { changed += write_file(path_of(all[i]->subject), results_text(*all[i])) ? 1 : 0; });
  return changed;
}

size_t Store::merge(Database incoming) const {
  make_folder(folder_);
  const Descriptor held = lock();
  std::vector<Results*> all;
  for (auto& entry : incoming.results()) all.push_back(&entry.second);
  std::vector<std::vector<Path>> moved(all.size());
  parallel_for(all.size(), [&](size_t i) {
    moved[i] = earlier_spellings(all[i]->subject);
    for (const Path& old : moved[i]) located(old.string(), [&] { all[i]->merge(read(old)); });
    const Path file = path_of(all[i]->subject);
    if (std::error_code absent; !exists(file, absent)) return;
    Results stored = read(file);
    if (stored.subject != all[i]->subject)
      throw Error("{}: is about {}; hone db check --repair moves it", file.string(), label(stored.subject));
    located(file.string(), [&] { all[i]->merge(std::move(stored)); });
  });
  const size_t changed = write(incoming);
  for (const std::vector<Path>& files : moved) {
    for (const Path& old : files) remove(old);
  }
  free_rows(incoming);
  return changed;
}

size_t Store::edit(const std::function<bool(const Subject&)>& wanted,
                   const std::function<void(Results&)>& change) const {
  const Descriptor held = lock();
  std::vector<Path> chosen = files();
  std::erase_if(chosen, [&](const Path& file) { return !wanted(read_head(file).subject); });
  // Nothing is written unless all can be read. A text is empty for a file to remove.
  std::vector<std::optional<std::string>> texts(chosen.size());
  parallel_for(chosen.size(), [&](size_t i) {
    const Results before = read(chosen[i]);
    Results after = before;
    change(after);
    if (after != before) texts[i] = after.problems.empty() ? "" : results_text(after);
  });
  size_t changed = 0;
  for (size_t i = 0; i < chosen.size(); ++i) {
    if (const auto& text = texts[i])
      changed += (text->empty() ? remove(chosen[i]) : write_file(chosen[i], *text)) ? 1 : 0;
  }
  return changed;
}

size_t Store::clear() const {
  require_folder();
  const Descriptor held = lock();
  size_t removed = 0;
  for (const Path& file : files()) {
    const Path place = file.lexically_relative(folder_);
    const bool is_in_a_place =
        std::distance(place.begin(), place.end()) == 4 &&
        std::ranges::any_of(kPrecisions, [&](Precision each) { return *std::next(place.begin()) == name(each); });
    if (!lies_in(file.parent_path(), folder_) || !(is_in_a_place || contains(read_file(file), kResultsFormat)))
      continue;
    removed += remove(file) ? 1 : 0;
    std::error_code not_empty;
    for (Path above = place.parent_path(); !above.empty() && remove(folder_ / above, not_empty);)
      above = above.parent_path();
  }
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    // A run that is under way has a lock on its folder.
    if (utf8(entry.path().filename()).starts_with(kWorkFolderPrefix) && open_folder(entry.path()).try_lock())
      remove_all(entry.path());
  }
  return removed;
}

size_t Store::repair() const {
  const Descriptor held = lock();
  const std::vector<Path> before = files();
  const Database database = read(before);
  size_t changed = write(database);
  // A link may lead to a kept file under another name.
  std::set<Path> kept;
  for (const auto& entry : database.results()) kept.insert(canonical(path_of(entry.first)));
  for (const Path& file : before) {
    if (!kept.contains(weakly_canonical(file)) && lies_in(file.parent_path(), folder_) && remove(file)) ++changed;
  }
  return changed;
}

}  // namespace hone
