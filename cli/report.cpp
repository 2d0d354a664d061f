#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "cli/spec_options.hpp"
#include "database/store.hpp"
#include "kernels/catalogue.hpp"
#include "report/page.hpp"

namespace hone::cli {
namespace {

int run_report(const Arguments& arguments) {
  refuse_to_overwrite_input(arguments.text("out"), arguments);
  const auto spec = spec_from(arguments);
  write_file(arguments.text("out"), report::page(Store(arguments.text("db")).load(), families_with(spec.get())));
  note("wrote " + arguments.text("out"));
  return 0;
}

}  // namespace

Command report_command() {
  return {"report",
          "Write one HTML page about a database",
          "hone report --db db --out report.html",
          {{"--db", "DIR", "A database, or the results of hone tune", Option::Kind::required},
           {"--out", "FILE", "The page, which needs no network", Option::Kind::required},
           kSpecOption},
          run_report};
}

}  // namespace hone::cli
