#include "cli/shared_options.hpp"

#include <algorithm>

#include "cli/targets.hpp"
#include "core/platform/parallel.hpp"
#include "kernels/catalogue.hpp"
#include "library/built_in.hpp"
#include "library/decomposition.hpp"
#include "tuner/workload/generators.hpp"
#include "tuner/workload/record.hpp"

namespace hone::cli {
namespace {

using enum Option::Kind;

template <typename Predicate>
void keep_only(std::vector<workload::Item>& items, std::string_view kind, Predicate wanted) {
  const size_t dropped = std::erase_if(items, std::not_fn(wanted));
  if (items.empty()) throw Error("none of the problems is of that {}", kind);
  if (dropped > 0) note(formatted("leaving out {} of another {}", counted(dropped, "problem"), kind));
}

}  // namespace

std::vector<Precision> precisions_from(const Arguments& arguments) {
  std::vector<Precision> precisions;
  for (const std::string& word : arguments.words("precision")) {
    if (lower(word) == "all") return {kPrecisions.begin(), kPrecisions.end()};
    const Precision precision = parse_precision(workload::type_name(word));
    if (std::ranges::count(precisions, precision) == 0) precisions.push_back(precision);
  }
  return precisions;
}

std::vector<const Family*> families_from(const Arguments& arguments) {
  std::vector<const Family*> families;
  for (const std::string& word : arguments.words("family")) families.push_back(&kernels::catalogue().named(word));
  if (arguments.has("family")) return families;
  for (const Family& family : kernels::catalogue()) families.push_back(&family);
  return families;
}

Options workload_options() {
  return Options{kFamilyOption,
                 kPrecisionOption,
                 {"--problems", "FILE", "Logs, tables or folders of them", list},
                 {"--suite", "NAME", "Shipped suites, or FILE:NAME for your own", list},
                 kInputFormatOption} +
         problem_options();
}

namespace {

// For each family that has no problem yet, the suite of its name.
void add_own_suites(std::span<const Family* const> families, const workload::Context& context,
                    workload::Workload& workload) {
  for (const auto& suite : workload::shipped_suites()) {
    const auto family = std::ranges::find(families, suite.first, &Family::name);
    if (family != families.end() && std::ranges::count(workload.items(), *family, &workload::Item::family) == 0)
      std::ranges::for_each(workload::generate_suite(suite.first, context, workload), note);
  }
}

}  // namespace

bool names_a_workload(const Arguments& arguments) {
  return arguments.has("problems") || arguments.has("files") || arguments.has("suite") || names_one_problem(arguments);
}

std::vector<workload::Item> workload_from(const Arguments& arguments, std::string_view default_suite,
                                          std::span<const Family* const> families) {
  workload::Context context{
      kernels::catalogue(), families.front(), precisions_from(arguments), {}, {blas::is_composite, blas::decompose}};
  context.defaults = defaults_for_lists(arguments);
  workload::Workload workload;
  add_listed_problems(arguments, context, workload);
  if (names_one_problem(arguments)) add_one_problem(arguments, context, workload);
  if (!names_a_workload(arguments)) {
    if (default_suite.empty()) throw UsageError("name the problems: a file, --suite NAME, -m, -n and -k, or --length");
    std::ranges::for_each(workload::generate_suite(default_suite, context, workload), note);
    if (arguments.has("family")) add_own_suites(families, context, workload);
  }

  std::vector<workload::Item> items = workload.items();
  if (items.empty()) throw Error("there is no problem to work on");
  const auto is_wanted = [&](const workload::Item& item) { return std::ranges::count(families, item.family) > 0; };
  if (!names_a_workload(arguments)) {
    const auto is_foreign = [](const workload::Item& item) { return !item.foreign_type.empty(); };
    std::erase_if(items, std::not_fn(is_wanted));
    if (!std::ranges::all_of(items, is_foreign)) std::erase_if(items, is_foreign);
  }
  keep_only(items, "family", is_wanted);
  const auto is_lacking = [&](Precision wanted) { return !items.front().routine().precision_for(wanted); };
  const auto is_alike = [&](const workload::Item& item) { return item.family == items.front().family; };
  if (!context.precisions.empty() && std::ranges::all_of(context.precisions, is_lacking) &&
      std::ranges::all_of(items, is_alike))
    throw UsageError("{} has no kernels for {}", items.front().family->name, name(context.precisions.front()));
  keep_only(items, "precision", [&](const workload::Item& item) {
    const auto serves = [&](Precision wanted) {
      return item.routine().precision_for(wanted) == item.problem.precision;
    };
    return context.precisions.empty() || (item.foreign_type.empty() && std::ranges::any_of(context.precisions, serves));
  });
  return items;
}

void refuse_to_overwrite_input(const Path& file, const Arguments& arguments) {
  std::error_code absent;
  if (!is_regular_file(file, absent)) return;
  for (const std::string_view key : {"files", "problems", "suite", "db", "spec"}) {
    for (const std::string& value : arguments.list(key)) {
      const Path input = path_from_utf8(key == "suite" ? value.substr(0, value.rfind(':')) : value);
      for (const Path& each : exists(input, absent) ? files_under(input) : std::vector<Path>()) {
        if (equivalent(each, file, absent) && (key != "db" || each.extension() == ".json"))
          throw Error("{}: is an input of this command, so it is not overwritten", file.string());
      }
    }
  }
}

Options database_options() {
  return {{"--db", "DIR", "A database to use before yours and the built-in one"},
          {"--no-builtin", "", "Leave out the built-in database, and yours unless HONE_DATABASE names it", flag,
           "Databases"}};
}

UserDatabase user_database(const Arguments& arguments) {
  const UserDatabase own = UserDatabase::of_environment();
  return arguments.has("no-builtin") && own.named_by.empty() ? UserDatabase() : own;
}

Path folder_or_users(const Arguments& arguments, std::string_view key) {
  Path folder = arguments.has(key) ? arguments.path(key) : UserDatabase::of_environment().folder;
  if (folder.empty()) throw UsageError("there is no home folder for your database: give --{} DIR", key);
  return folder;
}

Path database_from(const Arguments& arguments) {
  Path folder = folder_or_users(arguments, "db");
  if (std::error_code absent; !arguments.has("db") && !exists(folder, absent))
    throw Error("{}: no such database folder. hone tune makes it, and --db names another", utf8(folder));
  return folder;
}

Selector selector_from(const Arguments& arguments) {
  Selector selector(arguments.has("no-builtin") ? nullptr : built_in_tables());
  user_database(arguments).lay_over(selector);
  if (arguments.has("db")) selector.lay_over(arguments.path("db"));
  return selector;
}

Options worker_options() {
  return grouped("Workers", {{"--jobs,-j", "N", "Compile workers. Default: one for each processor, up to 16"},
                             {"--timeout", "TIME", "For one compilation or launch. Default: 30s"},
                             {"--cache", "DIR",
                              "Keep the compiled candidates here, so that later runs need not compile them again"}});
}

tuner::LabOptions lab_options_from(const Arguments& arguments) {
  tuner::LabOptions options;
  options.target = targets().front();
  options.device = arguments.text("device");
  options.executable = own_executable();
  options.builders =
      static_cast<size_t>(arguments.integer("jobs", static_cast<int64_t>(tuner::usual_builders()), 1, 256));
  options.timeout_seconds = arguments.seconds("timeout", options.timeout_seconds);
  options.cache_folder = arguments.path("cache");
  options.interrupted = &interruption();
  return options;
}

std::string shell_word(std::string_view text) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || contains("/._-+:,@", std::string(1, static_cast<char>(c)));
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + '\'';
}

}  // namespace hone::cli
