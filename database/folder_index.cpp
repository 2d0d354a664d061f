#include "database/folder_index.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace hone {
namespace {

void add_heads(std::vector<FolderIndex::File>& files, const Path& path) {
  for (Path& file : files_under(path)) {
    if (file.extension() != ".json") continue;
    Results head = Store::read_head(file);
    files.push_back({std::move(file), std::move(head)});
  }
}

std::vector<Path> visible_entries(const Path& folder) {
  std::vector<Path> entries;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder, failure); !failure && entry != end(entry);
       entry.increment(failure)) {
    if (!utf8(entry->path().filename()).starts_with('.')) entries.push_back(entry->path());
  }
  if (failure) throw Error("{}: cannot be read: {}", utf8(folder), failure.message());
  std::ranges::sort(entries);
  return entries;
}

}  // namespace

FolderIndex::FolderIndex(const Path& folder) : folder_(folder) {
  Store(folder).require_folder();
  std::error_code absent;
  for (const Path& entry : visible_entries(folder)) {
    const bool is_folder = is_directory(entry, absent);
    for (const Path& inner : is_folder ? visible_entries(entry) : std::vector{entry}) {
      const auto is_its_name = [&](Precision precision) { return inner.filename() == name(precision); };
      if (is_folder && std::ranges::any_of(kPrecisions, is_its_name) && is_directory(inner, absent)) {
        family_folders_.insert(utf8(entry.filename()));
      } else if (inner.extension() == ".json" || is_directory(inner, absent)) {
        add_heads(strays_, inner);
      }
    }
  }
}

std::set<std::string> FolderIndex::families() const {
  std::set<std::string> all = family_folders_;
  for (const File& stray : strays_) all.insert(stray.head.subject.family);
  return all;
}

std::vector<FolderIndex::File> FolderIndex::files(std::string_view family, Precision precision) const {
  std::vector<File> files;
  const Path subfolder = folder_ / family / name(precision);
  if (std::error_code absent; is_directory(subfolder, absent)) add_heads(files, subfolder);
  const auto belongs = [&](const File& file) {
    return file.head.subject.family == family && file.head.subject.precision == precision;
  };
  for (const File& file : files) {
    if (!belongs(file))
      throw Error("{}: is about {}; hone db check --repair moves it", utf8(file.path), label(file.head.subject));
  }
  std::ranges::copy_if(strays_, std::back_inserter(files), belongs);
  return files;
}

std::vector<Path> FolderIndex::files_of(const Identity& device) const {
  std::vector<Path> found;
  for (const std::string& family : family_folders_) {
    for (const Precision precision : kPrecisions) {
      const Path first_version = Store(folder_).path_of({family, 1, precision, device});
      if (std::error_code absent; !is_directory(first_version.parent_path(), absent)) continue;
      for (Path& file : visible_entries(first_version.parent_path())) {
        if (file.extension() == ".json" && utf8(file.filename()).starts_with(utf8(first_version.stem())))
          found.push_back(std::move(file));
      }
    }
  }
  return found;
}

Database FolderIndex::load(std::string_view family, Precision precision) const {
  std::vector<Path> paths;
  for (File& file : files(family, precision)) paths.push_back(std::move(file.path));
  return Store::read(paths);
}

Database FolderIndex::load_like(const Database& others) const {
  std::set<std::pair<std::string_view, Precision>> wanted;
  for (const auto& entry : others.results()) wanted.emplace(entry.first.family, entry.first.precision);
  Database database;
  for (const auto& [family, precision] : wanted) database.merge(load(family, precision));
  return database;
}

}  // namespace hone
