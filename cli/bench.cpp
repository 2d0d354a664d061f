#include <algorithm>
#include <deque>

#include "clblast/tuning/baseline.hpp"
#include "cli/bench_spec.hpp"
#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "kernels/catalogue.hpp"
#include "library/built_in.hpp"
#include "library/submission.hpp"
#include "runtime/devices.hpp"
#include "tuner/measure/timing.hpp"
#include "tuner/measure/workbench.hpp"

namespace hone::cli {
namespace {

constexpr std::array<std::string_view, 2> kOutputFormats = {"csv", "hipblas"};
// The multiplications that the host spends on checking one problem. A larger result is sampled.
constexpr double kVerifyEffort = 2e8;

// Beside such a call, the wait costs nothing.
constexpr double kLongCallMicroseconds = 5000;

Selector baseline_from(const std::string& name) {
  Selector selector(name == "none" ? nullptr : built_in_tables());
  if (name != "none" && name != "built-in") selector.lay_over(path_from_utf8(name));
  return selector;
}

class Bench {
 public:
  Bench(const Arguments& arguments, const spec::SpecTarget* spec, bool verifies)
      : session_(find_device(arguments.text("device"))),
        device_(describe(session_.device)),
        workbench_(session_, device_),
        verifies_(verifies),
        against_clblast_(arguments.text("baseline") == "clblast"),
        warm_ups_(arguments.integer("cold_iters", 2, 0, 1'000'000)) {
    if (spec != nullptr) {
      spec_entrants_.emplace(arguments, *spec);
    } else {
      start_engines(arguments);
    }
    rules_.drops_losers = false;
    if (arguments.has("iters"))
      rules_.min_rounds = rules_.max_rounds = static_cast<size_t>(arguments.integer("iters", 1, 1, 100'000));
  }

  [[nodiscard]] const Device& device() const { return device_; }

  BenchResult run(const workload::Item& item) {
    BenchResult result{item};
    std::vector<std::string> reasons;
    result.skipped = tuner::runnable_items(device_, std::array{item}, reasons).empty();
    try {
      if (result.skipped) throw Error(reasons.front());
      measure(result);
    } catch (const Error& failure) {
      result.failure = failure.what();
    }
    return result;
  }

 private:
  void start_engines(const Arguments& arguments) {
    const Path log = path_in_environment("HONE_LOG");
    engines_.emplace_back(selector_from(arguments), DiskCache::for_user(),
                          Engine::Files{log.empty() ? Descriptor() : open_for_append(log)});
    if (arguments.has("baseline") && !against_clblast_)
      engines_.emplace_back(baseline_from(arguments.text("baseline")), DiskCache::for_user());
  }

  std::vector<tuner::Timed> library_calls(BenchResult& result) {
    const workload::Item& item = result.item;
    std::vector<tuner::Timed> calls;
    for (Engine& engine : engines_) {
      const auto submission = [&] { return Submission(engine, session_.queue(), item.problem.precision); };
      const Runnable runnable = [submission, &item](const Bindings& bindings) {
        submission().run(
            [&](Call& call) { call.add(*item.family, item.problem, bindings.scalars, bindings.operands); });
      };
      if (verifies_ && calls.empty()) {
        result.verdict = workbench_
                             .run_checked(item.routine(), item.problem, item.scalars, runnable,
                                          tuner::Rigour::of_hone(item.problem.precision), kVerifyEffort)
                             .verdict;
      }
      submission().kernel(*item.family, item.problem);
      calls.emplace_back(workbench_.timed(item.routine(), item.problem, runnable, item.scalars));
      warm_up(calls.back());
      // The driver may have refused the first choice.
      result.kernels.emplace_back(submission().kernel(*item.family, item.problem));
    }
    if (against_clblast_) add_clblast(result, calls);
    return calls;
  }

  void measure(BenchResult& result) {
    const std::vector<tuner::Timed> calls =
        spec_entrants_ ? spec_entrants_->calls_for(result, verifies_) : library_calls(result);
    for (size_t i = 0; spec_entrants_ && i < calls.size(); ++i) warm_up(calls[i]);
    if (result.verdict && !result.verdict->fault.empty()) result.failure = "wrong answer: " + result.verdict->fault;
    result.microseconds = tuner::race(calls, rules_).medians;
    for (size_t i = 0; i < calls.size(); ++i) {
      const bool is_long = result.microseconds[i] > kLongCallMicroseconds || rules_.max_rounds == 1;
      result.queued_microseconds.push_back(is_long ? result.microseconds[i] : tuner::queued_time(calls[i]));
    }
  }

  // A call that takes seconds is warm after one.
  void warm_up(const tuner::Timed& call) const {
    for (int64_t i = 0; i < warm_ups_ && call(1) < 1e6; ++i) continue;
  }

  void add_clblast([[maybe_unused]] BenchResult& result, [[maybe_unused]] std::vector<tuner::Timed>& calls) {
#ifdef HONE_HAS_CLBLAST
    const workload::Item& item = result.item;
    // CLBlast has no transforms.
    if (item.family->name == "fft") return;
    const auto enqueue = [this, &item](const Bindings& bindings) {
      return tuner::clblast::call_as_baseline(item.routine(), item.problem, bindings, session_.queue());
    };
    if (!enqueue(workbench_.bind(item.routine(), item.problem, item.scalars))) return;
    warm_up(calls.emplace_back(workbench_.timed(item.routine(), item.problem, enqueue, item.scalars)));
    result.kernels.emplace_back("CLBlast");
#endif
  }

  Session session_;
  Device device_;
  tuner::Workbench workbench_;
  std::deque<Engine> engines_;
  std::optional<SpecEntrants> spec_entrants_;
  bool verifies_, against_clblast_;
  int64_t warm_ups_;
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
  Bench bench(arguments, spec.get(), style.verifies);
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
