#include "database/report/review.hpp"

#include "cli/commands.hpp"
#include "cli/importing.hpp"
#include "cli/targets.hpp"
#include "kernels/catalogue.hpp"

namespace hone::cli {
namespace {

int run_review(const Arguments& arguments) {
  const Imported imported = imported_from(arguments);
  if (imported.database.empty() && imported.errors.empty())
    throw Error("there are no results in {}", join(arguments.list("inputs"), ", "));
  const report::Review review = report::review(
      {imported.database, imported.errors, arguments.path("db"), kernels::catalogue(), described_families()});
  std::fputs(review.markdown.c_str(), stdout);
  return review.is_fit ? 0 : kFailed;
}

}  // namespace

Command review_command() {
  using enum Option::Kind;
  return {"review", "Print Markdown on what merging some results would do; fails if they should not be merged",
          "hone db review results.zip --db database/data",
          Options{{"inputs", "RESULTS", "As for hone merge", required_list},
                  {"--db", "DIR", "The database, which is left as it is", required}} +
              import_options(),
          run_review};
}

}  // namespace hone::cli
