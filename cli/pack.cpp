#include "cli/pack.hpp"

#include <cstdio>

#include "cli/commands.hpp"
#include "cli/importing.hpp"
#include "cli/shared_options.hpp"
#include "core/input/archive.hpp"
#include "core/platform/files.hpp"
#include "database/results_json.hpp"
#include "database/store.hpp"

namespace hone::cli {
namespace {

bool holds_only_results(const Path& archive) {
  size_t files = 0;
  size_t results = 0;
  for_each_archived(archive, [&](const std::string& name, const std::string& content) {
    ++files;
    if (name.ends_with(".json") && contains(content, kResultsFormat)) ++results;
  });
  return files > 0 && results == files;
}

int run_pack(const Arguments& arguments) {
  pack(database_from(arguments), arguments.path("out"), [&](const Results& results) {
    const bool is_users = results.origin == Origin::spec() || results.origin == Origin::foreign();
    return is_selected(results.subject, arguments) && (arguments.has("family") || !is_users);
  });
  return 0;
}

}  // namespace

void require_packable(const Path& archive) {
  static_cast<void>(zipped({}));
  require_replaceable(archive, [&](const std::string& content) {
    return is_archive(content) && located(utf8(archive), [&] { return holds_only_results(archive); });
  });
}

void pack(const Path& folder, const Path& archive, const std::function<bool(const Results&)>& is_offered) {
  require_packable(archive);
  std::vector<Path> offered;
  std::set<std::string> left_out;
  for (const Path& file : Store(folder).files()) {
    if (const Results head = Store::read_head(file); is_offered(head)) {
      offered.push_back(file);
    } else {
      left_out.insert(head.subject.family);
    }
  }
  Database database = Store::read(offered);
  std::map<std::string, std::string> files;
  for (auto& [subject, results] : database.results()) {
    results.edit_runs([](const std::string& /*problem*/, Trials& trials) {
      // How often a program solves a problem is its user's business.
      trials.calls = 0;
      for (auto& entry : trials.outcomes) entry.second.failure = std::string(entry.second.cause());
    });
    files[Store({}).path_of(subject).generic_string()] = results_text(results);
  }
  if (!left_out.empty())
    note(formatted("left out of the pack: results of {}. hone db pack takes any that you name", join(left_out, ", ")));
  if (files.empty()) throw Error("{}: has no such results to pack", utf8(folder));
  write_file(archive, zipped(files));
  std::puts(formatted("Packed {} into {}, which is ready to post. It shows the sizes that you tuned for.",
                      counted(files.size(), "file"), utf8(archive))
                .c_str());
}

Command pack_command() {
  return {"pack", "Put results into one zip file, to post. Your own kernels go in only if --family names them",
          "hone db pack --out results.zip",
          Options{kDatabaseOption, {"--out", "FILE", "The zip file", Option::Kind::required}} + filter_options(),
          run_pack};
}

}  // namespace hone::cli
