#include "database/store.hpp"

#include <fstream>

#include "core/platform/parallel.hpp"
#include "database/results_json.hpp"

namespace hone {
namespace {

constexpr std::streamsize kHeadBytes = 8192;

}  // namespace

// Freeing a million rows on one thread would take a tenth of a large merge's time.
void Store::free_rows(Database& database) {
  std::vector<Results*> all;
  for (auto& entry : database.results()) all.push_back(&entry.second);
  parallel_for(all.size(), [&](size_t i) { all[i]->problems.clear(); });
}

Path Store::path_of(const Subject& subject) const {
  const Identity& device = subject.device;
  // The hash keeps apart devices whose names differ only in what a file name cannot hold.
  const uint64_t hash =
      stable_hash(join(std::array{device.type, device.vendor, device.architecture, device.name}, "\n"));
  return folder_ / subject.family / name(subject.precision) / slug(device.vendor) /
         formatted("{}-{}{}.json", slug(device.name), hex(hash << 32U, 8),
                   subject.version == 1 ? "" : formatted(".v{}", subject.version));
}

bool Store::is_in_place(const Path& file, Subject subject) const {
  if (file == path_of(subject)) return true;
  subject.device = stored_identity(BulkJson::parse(read_file(file)).root());
  return file == path_of(subject);
}

void Store::require_folder() const {
  std::error_code failure;
  const bool is_folder = is_directory(folder_, failure);
  if (failure && failure != std::errc::no_such_file_or_directory)
    throw Error("{}: cannot be read: {}", utf8(folder_), failure.message());
  if (!is_folder) throw Error("{}: no such database folder", utf8(folder_));
}

bool Store::holds_results() const {
  std::error_code absent;
  for (std::filesystem::directory_iterator family(folder_, absent); family != end(family); family.increment(absent)) {
    for (const Precision precision : kPrecisions) {
      const Path subfolder = family->path() / name(precision);
      if (std::error_code none; !is_directory(subfolder, none)) continue;
      for (const Path& file : files_under(subfolder)) {
        if (file.parent_path().parent_path() == subfolder && contains(read_file(file), kResultsFormat)) return true;
      }
    }
  }
  return false;
}

std::vector<Path> Store::files() const {
  require_folder();
  std::vector<Path> files = files_under(folder_);
  std::erase_if(files, [](const Path& file) { return file.extension() != ".json"; });
  return files;
}

std::string Store::family_folder(const Path& file) const { return file.lexically_relative(folder_).begin()->string(); }

Results Store::read(const Path& file) {
  const std::string text = read_file(file);
  return located(utf8(file), [&] { return results_from(BulkJson::parse(text).root()); });
}

// Hone writes the long parts last. A file in any other form is read whole.
Results Store::read_head(const Path& file) {
  std::string head(kHeadBytes, '\0');
  head.resize(std::ifstream(file, std::ios::binary).read(head.data(), kHeadBytes).gcount());
  const size_t end = head.find("\n \"configs\": {");
  if (end == std::string::npos || head.rfind("\n \"schema\": ", end) == std::string::npos) return read(file);
  head.replace(end, std::string::npos, R"("configs": {}, "problems": {}})");
  return located(utf8(file), [&] { return results_from(BulkJson::parse(head).root()); });
}

Database Store::read(std::span<const Path> files) {
  std::vector<Results> loaded(files.size());
  parallel_for(files.size(), [&](size_t i) { loaded[i] = read(files[i]); });
  Database database;
  for (size_t i = 0; i < files.size(); ++i) located(utf8(files[i]), [&] { database.add(std::move(loaded[i])); });
  return database;
}

void Store::for_each_family(const std::function<void(const Database&)>& visit) const {
  std::map<std::string, std::vector<Path>> by_folder;
  for (const Path& file : files()) by_folder[family_folder(file)].push_back(file);
  for (const auto& [family, files] : by_folder) {
    Database database = read(files);
    for (const auto& entry : database.results()) {
      if (entry.first.family == family) continue;
      throw Error("{} holds results that belong in {}; hone db check --repair moves them", (folder_ / family).string(),
                  path_of(entry.first).string());
    }
    visit(database);
    free_rows(database);
  }
}

}  // namespace hone
