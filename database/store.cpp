#include "database/store.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <atomic>

#include "core/parallel.hpp"
#include "database/results_json.hpp"

namespace hone {
namespace {

// Freeing a million rows on one thread would take a tenth of a large merge's time.
void free_rows(Database& database) {
  std::vector<Results*> all;
  for (auto& entry : database.results()) all.push_back(&entry.second);
  parallel_for(all.size(), [&](size_t i) { all[i]->problems.clear(); });
}

}  // namespace

Path Store::path_of(const Subject& subject) const {
  const Identity& device = subject.device;
  // The hash keeps apart devices whose names differ only in what a file name cannot hold.
  const uint64_t hash =
      stable_hash(join(std::array{device.type, device.vendor, device.architecture, device.name}, "\n"));
  return folder_ / subject.family / name(subject.precision) / slug(device.vendor) /
         concat(slug(device.name), '-', hex(hash << 32U, 8), subject.version == 1 ? "" : concat(".v", subject.version),
                ".json");
}

std::vector<Path> Store::files() const {
  if (!is_directory(folder_)) throw Error(folder_.string(), ": no such database folder");
  std::vector<Path> files = files_under(folder_);
  std::erase_if(files, [](const Path& file) { return file.extension() != ".json"; });
  return files;
}

std::string Store::family_folder(const Path& file) const { return file.lexically_relative(folder_).begin()->string(); }

Results Store::read(const Path& file) {
  const std::string text = read_file(file);
  return located(file.string(), [&] { return results_from(parse_bulk_json(text)); });
}

Database Store::read(std::span<const Path> files) {
  std::vector<Results> loaded(files.size());
  parallel_for(files.size(), [&](size_t i) { loaded[i] = read(files[i]); });
  Database database;
  for (size_t i = 0; i < files.size(); ++i) located(files[i].string(), [&] { database.add(std::move(loaded[i])); });
  return database;
}

void Store::for_each_family(const std::function<void(const Database&)>& visit) const {
  std::map<std::string, std::vector<Path>> by_folder;
  for (const Path& file : files()) by_folder[family_folder(file)].push_back(file);
  for (const auto& [family, files] : by_folder) {
    Database database = read(files);
    for (const auto& entry : database.results()) {
      if (entry.first.family == family) continue;
      throw Error((folder_ / family).string(), " holds results that belong in ", path_of(entry.first).string(),
                  "; hone db check --repair moves them");
    }
    visit(database);
    free_rows(database);
  }
}

Descriptor Store::lock() const {
  Descriptor folder(::open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder || ::flock(folder.number(), LOCK_EX) != 0)
    throw Error(folder_.string(), ": cannot be opened: ", system_reason());
  return folder;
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
  std::error_code reported_by_lock;
  create_directories(folder_, reported_by_lock);
  const Descriptor held = lock();
  std::vector<Results*> all;
  for (auto& entry : incoming.results()) all.push_back(&entry.second);
  parallel_for(all.size(), [&](size_t i) {
    const Path file = path_of(all[i]->subject);
    if (!exists(file)) return;
    Results stored = read(file);
    if (stored.subject != all[i]->subject)
      throw Error(file.string(), ": is about ", label(stored.subject), "; hone db check --repair moves it");
    located(file.string(), [&] { all[i]->merge(std::move(stored)); });
  });
  const size_t changed = write(incoming);
  free_rows(incoming);
  return changed;
}

size_t Store::rewrite(const std::function<void(Database&)>& change) const {
  const Descriptor held = lock();
  const std::vector<Path> before = files();
  Database database = read(before);
  change(database);
  std::erase_if(database.results(), [](const auto& entry) { return entry.second.problems.empty(); });

  size_t changed = write(database);
  std::set<Path> kept;
  for (const auto& entry : database.results()) kept.insert(path_of(entry.first));
  for (const Path& file : before) {
    if (!kept.contains(file) && remove(file)) ++changed;
  }
  return changed;
}

}  // namespace hone
