// `hone lookup` for a family that is only in a database.
#include "cli/lookup.hpp"
#include "cli/shared_options.hpp"
#include "cli/tables.hpp"
#include "database/defaults.hpp"
#include "database/folder_index.hpp"
#include "kernels/catalogue.hpp"

namespace hone::cli {
namespace {

// The later one counts more.
std::vector<Path> database_folders(const Arguments& arguments) {
  std::vector<Path> folders = {arguments.path("db")};
  if (const UserDatabase own = user_database(arguments); !own.named_by.empty() || is_directory(own.folder))
    folders.insert(folders.begin(), own.folder);
  std::erase(folders, Path());
  return folders;
}

Identity wanted_identity(const Arguments& arguments, std::span<const Path> folders) {
  if (const auto present = present_device(arguments)) return describe(*present).identity;
  std::set<Identity> known;
  for (const Path& folder : folders) {
    for (const Path& file : Store(folder).files()) known.insert(Store::read_head(file).subject.device);
  }
  const auto device = named_device(known, arguments.text("device"));
  if (!device) refuse_device(arguments);
  return *device;
}

// With --size, only the problems that have those values count.
void keep_problems(Database& database, const Arguments& arguments) {
  const Settings wanted = Settings::parse(join(arguments.list("size"), " "));
  for (auto& entry : database.results()) {
    std::erase_if(entry.second.problems, [&](const auto& problem) {
      const Settings own = Settings::parse(problem.first);
      return !std::ranges::includes(own.entries(), wanted.entries());
    });
  }
}

void print_default(const Arguments& arguments, const Subject& subject, const Settings& parameters, DeviceMatch match,
                   const Path& source) {
  if (!arguments.has("json")) {
    std::fputs(aligned_table({{"problem", formatted("{} {}", subject.family, name(subject.precision))},
                              {"device", label(subject.device)},
                              {"config", parameters.text()},
                              {"source", source.string()},
                              {"device match", device_reason(match)}},
                             "ll")
                   .c_str(),
               stdout);
    return;
  }
  Json values = Json::object();
  for (const auto& [key, text] : parameters.entries()) values[key] = typed_json(text);
  std::puts(json_text({{"family", subject.family},
                       {"precision", name(subject.precision)},
                       {"device", identity_json(subject.device)},
                       {"config", parameters.text()},
                       {"parameters", values},
                       {"device_match", name(match)},
                       {"source", source.string()}},
                      2)
                .c_str());
}

}  // namespace

bool names_other_family(const Arguments& arguments) {
  const std::vector<std::string> families = arguments.words("family");
  return families.size() == 1 && !arguments.has("spec") &&
         kernels::catalogue().find(lower(families.front())) == nullptr;
}

int look_up_default(const Arguments& arguments) {
  std::vector<Path> folders = database_folders(arguments);
  const std::string family = family_name(arguments.words("family").front());
  if (std::ranges::none_of(folders,
                           [&](const Path& folder) { return FolderIndex(folder).families().contains(family); })) {
    try {
      static_cast<void>(families_from(arguments));
    } catch (const UsageError& failure) {
      throw UsageError("{}. Any other has to be in the database that --db names", failure.what());
    }
  }
  const std::vector<Precision> precisions = precisions_from(arguments);
  if (precisions.size() > 1) throw UsageError("lookup explains one problem in one precision");
  const Subject subject{family, 1, precisions.empty() ? Precision::f32 : precisions.front(),
                        wanted_identity(arguments, folders)};

  std::ranges::reverse(folders);
  std::vector<Database> databases;
  for (const Path& folder : folders)
    keep_problems(databases.emplace_back(FolderIndex(folder).load(family, subject.precision)), arguments);
  for (const DeviceMatch level : kDeviceMatches) {
    const Identity group = group_of(subject.device, level);
    if (!has_group(subject.device, level)) continue;
    for (size_t i = 0; i < databases.size(); ++i) {
      std::vector<const Results*> members;
      for (const auto& entry : databases[i].results()) {
        if (group_of(entry.first.device, level) == group) members.push_back(&entry.second);
      }
      if (const auto best = best_parameters(members)) {
        print_default(arguments, subject, *best, level, folders[i]);
        return 0;
      }
    }
  }
  throw Error("there are no {} results of {}{}", name(subject.precision), family,
              arguments.has("size") ? " with these sizes" : "");
}

}  // namespace hone::cli
