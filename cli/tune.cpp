#include <algorithm>
#include <future>

#include "clblast/emit/emit.hpp"
#include "clblast/tuning/spaces.hpp"
#include "clblast/tuning/target.hpp"
#include "cli/commands.hpp"
#include "cli/pack.hpp"
#include "cli/shared_options.hpp"
#include "cli/spec_options.hpp"
#include "cli/targets.hpp"
#include "cli/tune_blas.hpp"
#include "cli/tune_display.hpp"
#include "cli/tune_program.hpp"
#include "cli/tune_summary.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/spec/defaults.hpp"
#include "tuner/search/strategy.hpp"

namespace hone::cli {
namespace {

using enum Option::Kind;
using tuner::TuneOptions;

constexpr std::array<std::string_view, 3> kTargets = {"hone", "clblast", kBlasTarget};
// Of a program's budget, if it calls BLAS on host memory. The rest goes to the device's kernels.
constexpr double kShareOfCrossovers = 0.25;
constexpr int64_t kMaxShards = 100'000;
constexpr double kSecondsForCountedTrials = 3600;

// Taking I modulo N lets job arrays count from 0 or from 1.
tuner::Part shard_from(const Arguments& arguments) {
  const std::string text = arguments.text("shard", "0/1");
  const size_t slash = std::min(text.find('/'), text.size() - 1);
  const int64_t index = parse_integer(text.substr(0, slash)).value_or(-1);
  const int64_t count = parse_integer(text.substr(slash + 1)).value_or(0);
  if (count < 1 || count > kMaxShards || index < 0 || index > count)
    throw UsageError("--shard is '{}', not I/N such as 2/4", excerpt(text));
  return {static_cast<size_t>(index % count), static_cast<size_t>(count)};
}

// --budget overrules all of the spec's.
void plan_for_spec(const Arguments& arguments, spec::SpecTarget& target, TuneOptions& options) {
  const std::vector<workload::Item> items = runnable_spec_problems(arguments, target);
  if (target.spec().language != spec::Language::opencl && lower(options.lab.device) == "all")
    throw UsageError("--device all is for OpenCL. Tune each other device by itself");
  target.identify_device(options.lab, items.front().problem);
  options.lab.target = &target;
  options.plan = tuner::planner_for(items);
  if (arguments.has("budget")) return;
  const spec::Budget& budget = target.spec().budget;
  options.max_trials = budget.configurations.value_or(HUGE_VAL);
  if (budget.fraction) {
    options.max_trials = std::min(
        options.max_trials, *budget.fraction * spec::allowed_configurations(target.spec(), items.front().problem));
  }
  options.budget_seconds =
      budget.seconds.value_or(options.max_trials < HUGE_VAL ? kSecondsForCountedTrials : options.budget_seconds);
}

void plan_for_hone(const Arguments& arguments, TuneOptions& options) {
  if (arguments.has("clblast-json")) throw UsageError("--clblast-json needs --target clblast");
  if (!arguments.has("plan")) {
    options.plan = tuner::planner_for(
        workload_from(arguments, arguments.has("precision") ? "everyday" : "first_minute", families_from(arguments)));
    return;
  }
  if (names_a_workload(arguments) || arguments.has("precision"))
    throw UsageError("a plan has its own problems, so --plan goes without others");
  options.plan = [plan = tuner::read_plan(arguments.path("plan"), kernels::catalogue())](
                     const Device& device, std::vector<std::string>& notes) {
    return tuner::runnable_part(device, plan, notes);
  };
}

void plan_for_clblast(const Arguments& arguments, TuneOptions& options) {
  if (arguments.has("plan")) throw UsageError("--plan is for Hone's own kernels");
  std::vector<workload::Item> items;
  if (names_a_workload(arguments))
    items = workload_from(arguments, "", std::array{&kernels::catalogue().named("gemm")});
  std::vector<Precision> precisions = precisions_from(arguments);
  for (const workload::Item& item : items) {
    if (item.foreign_type.empty() && std::ranges::count(precisions, item.problem.precision) == 0)
      precisions.push_back(item.problem.precision);
  }
  if (precisions.empty()) precisions = {Precision::f32};
  options.lab.target = &tuner::clblast::target();
  // CLBlast builds all kernels of a routine at once, which takes PoCL half a minute.
  options.lab.timeout_seconds = arguments.seconds("timeout", 120);
  options.budget_seconds = arguments.seconds("budget", 100.0 * static_cast<double>(precisions.size()));
  options.plan = [=, families = arguments.words("family")](const Device& device, std::vector<std::string>& notes) {
    return tuner::clblast::make_plan(device, precisions, families, tuner::runnable_items(device, items, notes), notes);
  };
}

// GPUs are tuned side by side, and equal ones share the work. Then come the others, one at a time, as
// compiling would disturb their timing.
std::vector<std::vector<TuneOptions>> rounds_for_all_devices(const TuneOptions& options) {
  const std::vector<Device> devices = tuner::list_devices(options.lab.executable);
  std::vector<size_t> distinct;
  for (size_t i = 0; i < devices.size(); ++i) {
    const auto twin =
        std::ranges::find_if(distinct, [&](size_t other) { return is_same_hardware(devices[other], devices[i]); });
    if (twin == distinct.end()) {
      distinct.push_back(i);
    } else {
      note(formatted("leaving out device {}, which is device {} through {}", i, *twin, devices[i].platform));
    }
  }
  const auto gpus =
      static_cast<size_t>(std::ranges::count_if(distinct, [&](size_t i) { return !devices[i].is_cpu(); }));
  std::vector<std::vector<TuneOptions>> rounds(1);
  std::map<Identity, size_t> met;
  for (const size_t i : distinct) {
    TuneOptions own = options;
    own.lab.device = formatted("{}", i);
    const auto equals = static_cast<size_t>(
        std::ranges::count(distinct, devices[i].identity, [&](size_t other) { return devices[other].identity; }));
    own.shard = {options.shard.index * equals + met[devices[i].identity]++, options.shard.count * equals};
    if (!devices[i].is_cpu()) own.lab.builders = std::max<size_t>(1, options.lab.builders / gpus);
    auto& round = devices[i].is_cpu() ? rounds.emplace_back() : rounds.front();
    round.push_back(std::move(own));
  }
  return rounds;
}

// One device's failure does not stop the others.
int tune_side_by_side(const std::vector<TuneOptions>& round, std::vector<tuner::Summary>& summaries) {
  std::vector<std::future<tuner::Summary>> runs;
  runs.reserve(round.size());
  for (const TuneOptions& options : round) {
    runs.push_back(std::async(std::launch::async, [&] {
      TuneDisplay display(round.size() > 1 ? formatted("device {}: ", options.lab.device) : "");
      return tuner::tune(options, display.observer());
    }));
  }
  int status = 0;
  for (auto& run : runs) {
    try {
      std::fputs(summary_text(summaries.emplace_back(run.get())).c_str(), stdout);
    } catch (const UsageError&) {
      throw;
    } catch (const std::exception& failure) {
      note(failure.what());
      status = kFailed;
    }
  }
  return status;
}

bool was_tuned(const tuner::Target* target, const std::vector<tuner::Summary>& summaries, const Results& results) {
  const Subject& subject = results.subject;
  const auto family = std::ranges::find(target->families(), subject.family, &Family::name);
  return family != target->families().end() && family->version == subject.version &&
         results.origin != Origin::foreign() && std::ranges::any_of(summaries, [&](const tuner::Summary& summary) {
           return summary.device.identity == subject.device &&
                  std::ranges::count(summary.lines, subject.family, &tuner::Summary::Line::family) > 0;
         });
}

void suggest_next(const Arguments& arguments, const TuneOptions& options) {
  const std::string out = shell_word(options.out.string());
  const std::string database = arguments.has("out") ? " --db " + out : "";
  if (arguments.has("spec")) {
    std::puts(formatted("Next: hone emit --spec {}{}{} --out .", shell_word(arguments.text("spec")),
                        arguments.has("unchecked") ? " --unchecked" : "", database)
                  .c_str());
  } else if (options.lab.target != targets().front()) {
    std::puts(formatted("Next: hone emit{} --format clblast --tree PATH/TO/CLBlast", database).c_str());
  } else if (arguments.has("out")) {
    std::puts(formatted("Next: hone merge {}, after which your programs use these results", out).c_str());
  } else {
    std::puts(formatted("Saved in {}, which your programs now use.", out).c_str());
  }
}

bool is_for_blas(const Arguments& arguments) { return arguments.choice("target", kTargets) == kBlasTarget; }

int tune_system_blas(const Arguments& arguments, TuneOptions options) {
  const Path library = host_blas_library();
  if (!arguments.has("device")) options.lab.device = environment("HONE_DEVICE");
  tune_crossovers(arguments, options, {});
  suggest_next(arguments, options);
  std::puts(formatted("Run them with LD_PRELOAD={}", shell_word(utf8(library))).c_str());
  return 0;
}

// Its devices share the budget.
int tune_program(const Arguments& arguments, TuneOptions options) {
  const Recording recording =
      record_program(arguments.list("program"), is_for_blas(arguments) ? host_blas_library() : Path());
  const std::vector<Device> devices = tuner::list_devices(options.lab.executable);
  const double budget = options.budget_seconds;
  const double crossover_share = recording.host_functions.empty() ? 0
                                 : recording.devices.empty()      ? 1
                                                                  : kShareOfCrossovers;
  options.budget_seconds *= (1 - crossover_share) / std::max(1.0, static_cast<double>(recording.devices.size()));
  options.lab.device = environment("HONE_DEVICE");
  std::vector<tuner::Summary> summaries;
  for (const DeviceCalls& calls : recording.devices) {
    options.lab.device = calls.selector_among(devices);
    options.plan = tuner::planner_for(WeighedCalls(calls).heavy);
    if (tune_side_by_side({options}, summaries) != 0) return kFailed;
    Selector tuned = selector_from(arguments);
    if (arguments.has("out")) tuned.lay_over(options.out);
    finish_program(options, tuned, calls);
  }
  options.budget_seconds = crossover_share * budget;
  if (crossover_share > 0) tune_crossovers(arguments, options, recording.host_functions);
  if (arguments.has("out")) suggest_next(arguments, options);
  std::puts(
      formatted("{}: {}", arguments.has("out") ? "Then run" : "Tuned and compiled. Run", recording.command).c_str());
  return 0;
}

void refuse_options(const Arguments& arguments, std::string_view with, std::initializer_list<std::string_view> keys) {
  if (names_a_workload(arguments)) throw UsageError("{} has its own problems, so it goes without others", with);
  for (const std::string_view key : keys) {
    if (arguments.has(key)) throw UsageError("--{} does not go with {}", key, with);
  }
}

int run_tune(const Arguments& arguments) {
  TuneOptions options{lab_options_from(arguments),
                      folder_or_users(arguments, "out"),
                      arguments.seconds("budget", 60),
                      arguments.seconds("timeout", tuner::LabOptions().timeout_seconds),
                      arguments.choice("strategy", tuner::kStrategies),
                      static_cast<uint64_t>(arguments.integer("seed", 1, 0, INT64_MAX)),
                      shard_from(arguments)};
  const auto spec = spec_from(arguments);
  if (arguments.has("program")) {
    refuse_options(arguments, "a program",
                   {"spec", "plan", "device", "family", "precision", "pack", "clblast-json", "shard"});
    if (arguments.choice("target", kTargets) == "clblast")
      throw UsageError("--target clblast does not go with a program");
  } else if (is_for_blas(arguments)) {
    refuse_options(arguments, "--target blas", {"spec", "plan", "family", "pack", "clblast-json", "shard"});
  } else if (spec) {
    plan_for_spec(arguments, *spec, options);
  } else if (arguments.choice("target", kTargets) == "hone") {
    plan_for_hone(arguments, options);
  } else {
    plan_for_clblast(arguments, options);
  }
  if (!arguments.has("out")) {
    make_folder(options.out);
    // Found now, a damaged file costs no run of the program.
    located("your database cannot take results. hone db clear empties it", [&] { return Store(options.out).load(); });
  }
  const Selector incumbents = spec ? spec_selector(arguments, *spec) : selector_from(arguments);
  const bool is_own = options.lab.target == targets().front();
  const Database known = arguments.has("db") && !is_own ? Store(arguments.path("db")).load() : Database();
  if (is_own) options.known_folder = arguments.path("db");
  options.date = arguments.text("date");
  try {
    if (arguments.has("date")) check_date(options.date);
  } catch (const Error& failure) {
    throw UsageError("--date: {}", failure.what());
  }
  // Equal devices share the work, and so one date.
  if (options.date.empty() && lower(options.lab.device) == "all" && options.shard.count == 1)
    options.date = date_of(std::chrono::system_clock::now());
  if (arguments.has("pack")) require_packable(arguments.path("pack"));
  options.incumbents = &incumbents;
  options.known = &known;
  options.max_kernels = arguments.integer("max-kernels", 0, 1, static_cast<int64_t>(kMaxKernelSet));

  int status = 0;
  std::vector<tuner::Summary> summaries;
  try {
    if (arguments.has("program")) return tune_program(arguments, options);
    if (is_for_blas(arguments)) return tune_system_blas(arguments, options);
    if (lower(options.lab.device) != "all") {
      status = tune_side_by_side({options}, summaries);
    } else {
      for (const auto& round : rounds_for_all_devices(options))
        status = std::max(status, tune_side_by_side(round, summaries));
    }
  } catch (const tuner::Interrupted&) {
    throw Error("interrupted. The results so far are kept, and the same command resumes");
  }
  if (status != 0) return status;
  if (arguments.has("clblast-json")) {
    const codegen::Output output = codegen::clblast_json(Store(options.out).load(), Standing::confirmed);
    output.keep_out_of(options.out, arguments.path("clblast-json"));
    output.write(arguments.path("clblast-json"));
    std::ranges::for_each(output.notes, note);
  }
  if (arguments.has("pack"))
    pack(options.out, arguments.path("pack"), std::bind_front(was_tuned, options.lab.target, summaries));
  if (!std::ranges::all_of(summaries, &tuner::Summary::tried_nothing)) suggest_next(arguments, options);
  return 0;
}

}  // namespace

Command tune_command() {
  return {
      "tune", "Find the fastest kernels for a device, a program or some problems",
      "hone tune --budget 30s -- ./your-program --its-options",
      Options{kFilesOption,
              {"--out", "DIR", "Where results go. Default: your database"},
              {"program", "PROGRAM [ARGS...]", "runs a program, and tunes the calls that it makes", trailing},
              {"--budget", "TIME", "Such as 90s or 5m. Default: 60s"},
              {"--device", "DEVICE", "An index, part of a name, or all"},
              kSpecOption,
              kUncheckedOption,
              kSizeOption} +
          grouped("Search",
                  {{"--plan", "PATH", "Run plans that hone plan wrote"},
                   {"--shard", "I/N", "Do part I of N of the work"},
                   {"--max-kernels", "N", "The most kernels that the library may use for each precision and variant"},
                   {"--strategy", "NAME", "guided (the default), random or exhaustive"},
                   {"--seed", "N", "The seed of the search's random numbers"}}) +
          Options{{"--pack", "FILE", "Also zip these families' results, to post", Option::Kind::value, "Sharing"},
                  {"--date", "DATE", "Such as 2026-03-01T12:00:00Z. Of runs with one date, the shortest times count",
                   Option::Kind::value, "Shards"}} +
          grouped("Other libraries",
                  {{"--target", "NAME",
                    "hone; clblast, for its kernels, with a default budget of 100s a precision; or blas, for the sizes "
                    "from which libhone_blas offloads"},
                   {"--clblast-json", "DIR", "Also write files for CLBlast's database.py"}}) +
          worker_options() + database_options() + workload_options(),
      run_tune};
}

}  // namespace hone::cli
