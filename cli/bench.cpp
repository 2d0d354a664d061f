#include <algorithm>

#include "cli/bench_entrants.hpp"
#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "kernels/catalogue.hpp"
#include "tuner/measure/timing.hpp"

namespace hone::cli {
namespace {

constexpr std::array<std::string_view, 2> kOutputFormats = {"csv", "hipblas"};
// Beside such a call, the wait costs nothing.
constexpr double kLongCallMicroseconds = 5000;

class Bench {
 public:
  Bench(const Arguments& arguments, std::unique_ptr<Entrants> entrants, bool verifies)
      : entrants_(std::move(entrants)), verifies_(verifies) {
    rules_.drops_losers = false;
    if (arguments.has("iters"))
      rules_.min_rounds = rules_.max_rounds = static_cast<size_t>(arguments.integer("iters", 1, 1, 100'000));
  }

  [[nodiscard]] const Device& device() const { return entrants_->device(); }

  BenchResult run(const workload::Item& item) {
    BenchResult result{item};
    std::vector<std::string> reasons;
    result.skipped = tuner::runnable_items(device(), std::array{item}, reasons).empty();
    try {
      if (result.skipped) throw Error(reasons.front());
      measure(result);
    } catch (const Error& failure) {
      result.failure = failure.what();
    }
    return result;
  }

 private:
  void measure(BenchResult& result) {
    const std::vector<tuner::Timed> calls = entrants_->calls_for(result, verifies_);
    if (result.verdict && !result.verdict->fault.empty()) result.failure = "wrong answer: " + result.verdict->fault;
    result.microseconds = tuner::race(calls, rules_).medians;
    for (size_t i = 0; i < calls.size(); ++i) {
      const bool is_long = result.microseconds[i] > kLongCallMicroseconds || rules_.max_rounds == 1;
      result.queued_microseconds.push_back(is_long ? result.microseconds[i] : tuner::queued_time(calls[i]));
    }
  }

  std::unique_ptr<Entrants> entrants_;
  bool verifies_;
  tuner::RaceRules rules_;
};

int run_bench(const Arguments& arguments) {
  const auto spec = spec_from(arguments);
  const std::vector<workload::Item> items =
      spec ? runnable_spec_problems(arguments, *spec) : workload_from(arguments, "quick", families_from(arguments));
  const BenchPrinter::Style style{arguments.choice("format", kOutputFormats) == "hipblas",
                                  arguments.has("verify") || arguments.integer("v", 0, 0, 1) == 1,
                                  arguments.has("baseline")};
  if (arguments.has("junit")) require_replaceable(arguments.path("junit"), kJunitMark);
#ifndef HONE_HAS_CLBLAST
  if (arguments.text("baseline") == "clblast")
    throw Error("this Hone was built without CLBlast. Install libclblast-dev and build it again");
#endif
  Bench bench(arguments, spec ? spec_entrants(arguments, *spec, items.front().problem) : library_entrants(arguments),
              style.verifies);
  BenchPrinter printer(items, style);
  std::vector<BenchResult> results;
  int status = 0;
  for (const workload::Item& item : items) {
    const BenchResult& result = results.emplace_back(bench.run(item));
    printer.print(result);
    if (result.skipped || result.failure.empty()) continue;
    note(formatted("{}: {}", item.tag(), result.failure));
    status = kFailed;
  }
  std::vector<std::string> notes;
  const bool ran = !tuner::runnable_items(bench.device(), items, notes).empty();
  std::ranges::for_each(notes, note);
  if (arguments.has("junit")) write_file(arguments.path("junit"), junit_xml(results, bench.device().identity));
  if (!ran) throw Error("none of the problems can run on {}", label(bench.device().identity));
  if (style.compares && status == 0) note(comparison_text(results));
  return status;
}

}  // namespace

Command bench_command() {
  return {"bench", "Time problems through the library, and print CSV",
          "hone bench --problems calls.log --db db --baseline built-in --verify",
          Options{kFilesOption,
                  kDeviceOption,
                  kSpecOption,
                  kUncheckedOption,
                  kSizeOption,
                  {"--verify", "", "Compare the results with the host's", Option::Kind::flag},
                  {"-v", "0|1", "The same, as hipblas-bench spells it"},
                  {"--baseline", "DIR", "Also time this database, built-in, none (untuned kernels) or clblast"},
                  {"--format", "NAME", "csv or hipblas"},
                  {"--junit", "FILE", "Write a test case for each problem"},
                  {"--iters,-i", "N", "Timed calls, of which the median counts. Default: 3 to 41, by their length"},
                  {"--cold_iters,-j", "N", "Calls before those. Default: 2"}} +
              database_options() + workload_options(),
          run_bench};
}

}  // namespace hone::cli
