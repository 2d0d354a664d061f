#include "cli/commands.hpp"
#include "cli/importing.hpp"
#include "cli/shared_options.hpp"
#include "cli/targets.hpp"
#include "database/folder_index.hpp"

namespace hone::cli {
namespace {

// A damaged file of another device does not stand in the way of a merge; hone db check reports it.
Database context_for(const Database& incoming, const Path& folder) {
  try {
    return FolderIndex(folder).load_like(incoming);
  } catch (const Error&) {
    return {};
  }
}

int run_merge(const Arguments& arguments) {
  Imported imported = imported_from(arguments);
  if (!imported.errors.empty() && !arguments.has("keep-going")) {
    throw Error("nothing was merged, as {} could not be read. --keep-going merges the others",
                counted(imported.errors.size(), "file"));
  }
  if (imported.database.empty()) throw Error("there are no results in {}", join(arguments.list("inputs"), ", "));
  const std::vector<Doubt> doubted =
      doubts(imported.database, context_for(imported.database, folder_or_users(arguments, "db")), described_families());
  warn_of(doubted);
  if (const auto impossible = std::ranges::count(doubted, Doubt::Kind::impossible, &Doubt::kind);
      impossible > 0 && !arguments.has("force")) {
    throw Error("nothing was merged, as {}{} cannot be true. Check the clock and tune again, or give --force",
                impossible, impossible == 1 ? " time or date" : " times or dates");
  }

  std::set<std::string> families;
  std::set<Identity> devices;
  for (const auto& entry : imported.database.results()) {
    families.insert(entry.first.family);
    devices.insert(entry.first.device);
  }
  const size_t changed = Store(folder_or_users(arguments, "db")).merge(std::move(imported.database));
  std::puts(formatted("Merged {} with results of {}{} on {}; {} changed in {}.", counted(imported.files, "file"),
                      families.size(), families.size() == 1 ? " family" : " families",
                      counted(devices.size(), "device"), counted(changed, "file"),
                      utf8(folder_or_users(arguments, "db")))
                .c_str());
  return imported.errors.empty() ? 0 : kFailed;
}

}  // namespace

Command merge_command() {
  using enum Option::Kind;
  return {"merge", "Add results of Hone, CLBlast, KTT or Kernel Tuner to a database",
          "hone merge results clblast_xgemm_1_32.json --db db",
          Options{{"inputs", "INPUT", "Files, folders, zip or tar archives, or CLBlast source trees", required_list},
                  {"--db", "DIR", "The database, which is created if need be. Default: yours"},
                  {"--keep-going", "", "Merge the readable files even if others are not", flag},
                  {"--force", "", "Merge impossible times and dates too", flag}} +
              import_options(),
          run_merge};
}

}  // namespace hone::cli
