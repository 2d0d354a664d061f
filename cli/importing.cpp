#include "cli/importing.hpp"

#include "cli/shared_options.hpp"
#include "cli/targets.hpp"
#include "database/store.hpp"
#include "kernels/catalogue.hpp"

namespace hone::cli {
namespace {

constexpr size_t kMaxWarningsShown = 40;

ImportHints hints_from(const Arguments& arguments) {
  ImportHints hints{arguments.text("family"),
                    {},
                    {lower(arguments.text("device-type")), arguments.text("vendor"), arguments.text("architecture"),
                     arguments.text("device-name")},
                    {},
                    {}};
  if (arguments.has("precision")) hints.precision = precisions_from(arguments).at(0);
  try {
    hints.problem = Settings::parse(arguments.text("problem"));
  } catch (const Error& failure) {
    throw UsageError("--problem: {}", failure.what());
  }
  hints.own_families = kernels::stored_families();
  hints.libraries = libraries();
  return hints;
}

// A problem that cannot be read would otherwise surface only when the library is built.
void check_problems(const Database& database) {
  for (const auto& entry : database.results()) {
    const Family* family = kernels::stored_families().find(entry.first.family);
    if (family == nullptr || !serves(entry.second, *family)) continue;
    for (const auto& problem : entry.second.problems) stored_problem(*family, entry.second, problem.first);
  }
}

void print_warnings(std::span<const std::string> warnings) {
  for (const std::string& warning : warnings.first(std::min(warnings.size(), kMaxWarningsShown)))
    note("warning: " + warning);
  if (warnings.size() > kMaxWarningsShown)
    note(formatted("and {}", counted(warnings.size() - kMaxWarningsShown, "more warning")));
}

}  // namespace

Options import_options() {
  return {{"--family", "NAME", "This and the options below supply what a file does not say"},
          {"--precision", "P", ""},
          {"--device-name", "NAME", ""},
          {"--vendor", "NAME", ""},
          {"--architecture", "NAME", ""},
          {"--device-type", "TYPE", "gpu, cpu or accelerator"},
          {"--problem", "SIZES", "Such as 'n=4096'"}};
}

Imported imported_from(const Arguments& arguments) {
  std::vector<Path> inputs;
  std::ranges::transform(arguments.list("inputs"), std::back_inserter(inputs), path_from_utf8);
  Imported imported = import_results(inputs, hints_from(arguments));
  print_warnings(imported.warnings);
  std::ranges::for_each(imported.errors, note);
  check_problems(imported.database);
  return imported;
}

void warn_of(std::span<const Doubt> doubts) {
  std::vector<std::string> warnings;
  for (const Doubt& doubt : doubts) {
    if (doubt.kind != Doubt::Kind::noisy) warnings.push_back(doubt.text());
  }
  print_warnings(warnings);
}

Options filter_options() {
  return {{"--family", "F", "Only these families", Option::Kind::list},
          kPrecisionOption,
          {"--device", "NAME", "Only devices with this in their name"}};
}

bool is_selected(const Subject& subject, const Arguments& arguments) {
  const std::vector<std::string> families = arguments.words("family");
  const std::vector<Precision> precisions = precisions_from(arguments);
  return (families.empty() || std::ranges::count(families, subject.family, family_name) > 0) &&
         (precisions.empty() || std::ranges::count(precisions, subject.precision) > 0) &&
         (!arguments.has("device") || is_named(subject.device, arguments.text("device")));
}

Database selected(const Path& folder, const Arguments& arguments) {
  std::vector<Path> files = Store(folder).files();
  std::erase_if(files, [&](const Path& file) { return !is_selected(Store::read_head(file).subject, arguments); });
  return Store::read(files);
}

}  // namespace hone::cli
