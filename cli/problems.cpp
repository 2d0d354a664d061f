#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "cli/tables.hpp"
#include "tuner/workload/generators.hpp"

namespace hone::cli {
namespace {

int run_problems(const Arguments& arguments) {
  if (arguments.has("list-suites")) {
    std::vector<CsvRow> rows;
    for (const auto& [name, about] : workload::shipped_suites()) rows.push_back({name, about});
    std::fputs(aligned_table(rows, "ll").c_str(), stdout);
    return 0;
  }
  const std::vector<workload::Item> items = workload_from(arguments, "", families_from(arguments));
  std::map<std::string, size_t> foreign;
  for (const workload::Item& item : items) {
    if (!item.foreign_type.empty()) ++foreign[item.foreign_type];
  }
  for (const auto& [type, count] : foreign)
    note(formatted("Hone has no kernels for the type {}, so {} will not be tuned", type, counted(count, "problem")));
  std::fputs(problems_csv(items).c_str(), stdout);
  return 0;
}

}  // namespace

Command problems_command() {
  return {
      "problems", "Print the distinct problems of logs, tables or suites as CSV", "hone problems calls.log --suite llm",
      Options{kFilesOption, {"--list-suites", "", "Name the shipped suites", Option::Kind::flag}} + workload_options(),
      run_problems};
}

}  // namespace hone::cli
