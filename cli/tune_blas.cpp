#include "cli/tune_blas.hpp"

#include "cli/shared_options.hpp"
#include "cli/tables.hpp"
#include "cli/tune_display.hpp"
#include "cli/tune_summary.hpp"

namespace hone::cli {

void tune_crossovers(const Arguments& arguments, const tuner::TuneOptions& options,
                     std::set<host::CalledFunction> functions) {
  std::vector<Path> databases = {user_database(arguments).folder, arguments.path("db"), options.out};
  std::erase(databases, Path());
  databases.erase(std::unique(databases.begin(), databases.end()), databases.end());
  std::vector<Precision> precisions = precisions_from(arguments);
  if (precisions.empty()) precisions = {Precision::f32, Precision::f64};
  if (std::ranges::min(precisions) < Precision::f32)
    throw UsageError("BLAS on host memory has only f32, f64, c32 and c64");
  TuneDisplay display("");
  const Crossovers crossovers =
      measure_crossovers({options.lab, options.out, options.budget_seconds, !arguments.has("no-builtin"), databases,
                          std::move(functions), precisions},
                         display.observer());
  std::vector<CsvRow> rows = {{"routine", "host's BLAS", "offloaded from", "largest size", "speed there"}};
  for (const Crossover& each : crossovers.found) {
    rows.push_back({each.routine, each.host, each.size ? std::to_string(*each.size) : "never",
                    std::to_string(each.largest_size), formatted("{:.2f}", each.speedup)});
  }
  std::fputs(formatted("{}, transfers included, over the host's BLAS:\n{}", label(crossovers.device),
                       aligned_table(rows, "llrrr"))
                 .c_str(),
             stdout);
  if (!crossovers.left.empty())
    std::puts(formatted("Not measured, for lack of time: {}.", first_few(crossovers.left)).c_str());
}

}  // namespace hone::cli
