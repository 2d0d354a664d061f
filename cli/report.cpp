#include "cli/commands.hpp"
#include "cli/importing.hpp"
#include "cli/shared_options.hpp"
#include "cli/spec_options.hpp"
#include "cli/targets.hpp"
#include "database/report/page.hpp"
#include "database/store.hpp"
#include "kernels/catalogue.hpp"

namespace hone::cli {
namespace {

int run_report(const Arguments& arguments) {
  require_replaceable(arguments.path("out"), formatted("<title>{}", report::kTitle));
  const auto spec = spec_from(arguments);
  std::vector<Family> families = described_families();
  if (spec) families.push_back(spec->family());
  write_file(arguments.path("out"), report::page(selected(database_from(arguments), arguments), families));
  note("wrote " + arguments.text("out"));
  return 0;
}

}  // namespace

Command report_command() {
  return {"report", "Write one HTML page about a database", "hone report --db db --out report.html",
          Options{{"--db", "DIR", "A database, or the results of hone tune. Default: yours"},
                  {"--out", "FILE", "The page, which needs no network", Option::Kind::required},
                  kSpecOption,
                  kUncheckedOption} +
              filter_options(),
          run_report};
}

}  // namespace hone::cli
