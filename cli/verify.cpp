#include "cli/commands.hpp"
#include "cli/shared_options.hpp"
#include "cli/spec_options.hpp"
#include "cli/tables.hpp"
#include "database/store.hpp"
#include "kernels/spec/data.hpp"
#include "kernels/steps/steps.hpp"
#include "tuner/measure/clock.hpp"
#include "tuner/own_target.hpp"
#include "tuner/verification.hpp"

namespace hone::cli {
namespace {

constexpr double kSecondsBetweenReports = 10;

void check_database_applies(const Arguments& arguments, const Device& device, const std::set<std::string>& sources) {
  if (!arguments.has("db") || sources.contains(arguments.path("db").string())) return;
  const std::string finding = formatted("nothing in {} applies: it has no results for these kernels that {} can use",
                                        arguments.text("db"), label(device.identity));
  if (arguments.has("no-builtin")) throw Error(finding);
  note(finding);
}

// Unless others are named, those that were measured on any device.
std::vector<workload::Item> problems_to_verify(const Arguments& arguments, const spec::SpecTarget& target,
                                               const Selector& selector) {
  workload::Workload measured;
  const Family& family = target.family();
  const Precision precision = target.spec().precision();
  for (const KnownDevice& known : selector.devices(precision)) {
    for (const Selector::Match& match : selector.matches(family, known.as_device(), precision, "")) {
      for (const ExactRow& row : match.table->rows.subspan(match.entry->rows.first, match.entry->rows.count))
        measured.add({&family, family.routine->parse(precision, Settings::parse(row.problem))});
    }
  }
  if (measured.items().empty() || arguments.has("size") || arguments.has("problems"))
    return runnable_spec_problems(arguments, target);
  for (const workload::Item& item : measured.items()) spec::check_problem(target.spec(), item.problem);
  return measured.items();
}

void record(Database failures, const Arguments& arguments) {
  // The steps have no results, and nothing could take their place.
  std::erase_if(failures.results(), [](const auto& entry) {
    return std::ranges::count(kernels::steps::families(), entry.first.family, &Family::name) > 0;
  });
  if (failures.empty()) return;
  const Path folder = folder_or_users(arguments, "db");
  Store(folder).merge(std::move(failures));
  note(formatted("recorded the failures in {}, so that lookup avoids them", utf8(folder)));
}

int run_verify(const Arguments& arguments) {
  // What is verified has to be the code that the library runs.
  set_default_variable(tuner::kPoclSpecialization, "1");
  const auto spec = spec_from(arguments);
  const Selector selector = spec ? spec_selector(arguments, *spec) : selector_from(arguments);
  size_t checked = 0;
  size_t failed = 0;
  const auto report = [&](const tuner::Verified& verified) {
    if (checked++ == 0) print_csv({"family", "precision", "variant", "config", "result"});
    failed += verified.failure.empty() ? 0 : 1;
    print_csv({std::string(verified.family), std::string(name(verified.precision)), verified.variant, verified.config,
               verified.failure.empty() ? "ok" : verified.failure});
  };
  tuner::VerifyOptions options{lab_options_from(arguments), &selector, families_from(arguments),
                               precisions_from(arguments)};
  if (!arguments.has("family")) {
    for (const Family& step : kernels::steps::families()) options.families.push_back(&step);
  }
  if (spec) {
    options.lab.target = spec.get();
    options.problems = problems_to_verify(arguments, *spec, selector);
    if (spec->spec().is_unchecked)
      throw Error("{}: is Unchecked, so there is nothing to verify", arguments.text("spec"));
    spec->identify_device(options.lab, options.problems.front().problem);
  } else if (names_a_workload(arguments)) {
    options.problems = workload_from(arguments, "", families_from(arguments));
    std::erase_if(options.problems, [](const workload::Item& item) { return !item.foreign_type.empty(); });
    if (options.problems.empty()) throw Error("Hone has no kernels for the types of these problems");
  }
  tuner::Stopwatch since_report;
  const auto progress = [&](size_t done, size_t all) {
    if (since_report.seconds() < kSecondsBetweenReports) return;
    since_report = {};
    note(formatted("checked {} of {}", done, counted(all, "configuration")));
  };
  try {
    auto [device, failures] =
        tuner::verify(options, {std::bind_front(check_database_applies, arguments), progress, report, note});
    note(formatted("{} of {} are right on {}", checked - failed, counted(checked, "configuration"),
                   label(device.identity)));
    record(std::move(failures), arguments);
  } catch (const tuner::Interrupted&) {
    throw Error("interrupted");
  }
  return failed == 0 ? 0 : kFailed;
}

}  // namespace

Command verify_command() {
  return {
      "verify", "Check every configuration that the database can select on a device, at ragged sizes with guard zones",
      "hone verify --precision f32 --db db",
      Options{kFamilyOption,
              kPrecisionOption,
              kDeviceOption,
              kSpecOption,
              kSizeOption,
              {"--problems", "FILE", "Check only the kernels that these logs or tables can get", Option::Kind::list},
              {"--suite", "NAME", "The same for a suite", Option::Kind::list},
              kInputFormatOption} +
          database_options() + worker_options(),
      run_verify};
}

}  // namespace hone::cli
