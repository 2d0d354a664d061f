#include "tests/fuzz/readers.hpp"

#include <algorithm>

#include "clblast/emit/emit.hpp"
#include "clblast/header_layout.hpp"
#include "clblast/library.hpp"
#include "database/import/recognition.hpp"
#include "database/report/page.hpp"
#include "database/results_json.hpp"
#include "database/selector.hpp"
#include "database/upkeep.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/spec/data.hpp"
#include "kernels/spec/defaults.hpp"
#include "kernels/spec/family.hpp"
#include "kernels/spec/npy.hpp"
#include "library/decomposition.hpp"
#include "tests/support/devices.hpp"
#include "tuner/journal.hpp"
#include "tuner/plan.hpp"
#include "tuner/search/replay.hpp"
#include "tuner/workload/generators.hpp"
#include "tuner/workload/reader.hpp"

namespace hone::test {
namespace {

// Planning a long list would only slow the search for other faults.
constexpr size_t kPlannedItems = 8;

void promise(bool kept, std::string_view what) {
  if (!kept) throw std::logic_error(formatted("broken: {}", what));
}

// A step that may refuse what the reader took, but only with a message.
template <typename Step>
void may_refuse(const Step& step) {
  try {
    step();
  } catch (const Error& refusal) {
    if (contains(refusal.what(), "[json.exception")) throw;
  }
}

std::array<Device, 2> fuzzed_devices() { return {made_up_nvidia_gpu(), made_up_cpu()}; }

workload::Context gemm_context() {
  return {kernels::catalogue(), &kernels::catalogue().named("gemm"), {}, {}, {blas::is_composite, blas::decompose}};
}

void use(const workload::Workload& workload) {
  const auto items = std::span(workload.items()).first(std::min(workload.items().size(), kPlannedItems));
  for (const workload::Item& item : items) {
    promise(item.routine().parse(item.problem.precision, item.routine().describe(item.problem)) == item.problem,
            "a problem's text reads back");
    promise(!item.list_tag().empty() && item.routine().bytes(item.problem) > 0, "a problem has a tag and a size");
  }
  std::vector<std::string> notes;
  for (const Device& device : fuzzed_devices()) tuner::make_plan(device, tuner::runnable_items(device, items, notes));
}

void read_workload(const Path& file) {
  workload::Workload workload;
  workload::read_problems(file, gemm_context(), workload);
  use(workload);
}

void read_suite(const Path& file) {
  // A suite can name other files, and the fuzzer must not wander about the machine.
  if (read_file(file).find_first_of("/\\") != std::string::npos) return;
  workload::Workload workload;
  workload::generate_suite(file.string() + ":mine", gemm_context(), workload);
  use(workload);
}

void read_tuning_plan(const Path& file) {
  for (const tuner::PlanGroup& group : tuner::read_plan(file, kernels::catalogue())) {
    write_file(file, tuner::plan_text(group));
    promise(tuner::read_plan(file, kernels::catalogue()).front().problems.size() == group.problems.size(),
            "a plan reads back");
  }
}

ImportHints with_clblast(ImportHints hints = {}) {
  hints.libraries = {&clblast_library()};
  return hints;
}

void read_results(const Path& file) {
  Imported imported = import_results(std::array{file}, with_clblast({"blur", {}, {"", "", "", "Card"}}));
  if (!imported.errors.empty()) throw Error(imported.errors.front());
  for (auto& entry : imported.database.results()) {
    const std::string text = results_text(entry.second);
    promise(results_text(results_from(BulkJson::parse(text).root())) == text, "stored results read back");
  }
  const Store store(file.parent_path() / "db");
  remove_all(file.parent_path() / "db");
  store.merge(imported.database);
  may_refuse([&] { codegen::standalone_headers(store, kernels::catalogue(), {}); });
  may_refuse([&] {
    for (const auto& [path, text] : codegen::clblast_headers(store).files) {
      if (contains(text, "DatabaseEntry") && contains(text, "Params{")) ClblastLayout::parse(text);
    }
  });
  may_refuse([&] { codegen::clblast_json(imported.database); });
  may_refuse([&] { report::page(imported.database, kernels::catalogue()); });
  for (auto& entry : imported.database.results()) prune(entry.second, kernels::catalogue());
}

void update_checkout(const Path& file) {
  const Path tree = file.parent_path() / "tree";
  const Store store(file.parent_path() / "tuned");
  if (!exists(tree)) {
    write_file(tree / "CMakeLists.txt", "clblast_VERSION_MAJOR 1 clblast_VERSION_MINOR 7 clblast_VERSION_PATCH 0");
    store.merge(import_results(std::array{Path(HONE_SOURCE_DIR) / "tests/fuzz/seeds/results/clblast-tuner.json"},
                               with_clblast())
                    .database);
  }
  write_file(tree / "src/database/kernels/xaxpy/xaxpy_32.hpp", read_file(file));
  const codegen::Output output = codegen::clblast_tree_update(store, tree);
  output.write(tree);
  try {
    promise(codegen::clblast_tree_update(store, tree).files == output.files, "a second update changes nothing");
  } catch (const Error& refusal) {
    promise(false, formatted("an updated header reads back: {}", refusal.what()));
  }
}

void read_landscape(const Path& file) { tuner::replay(tuner::Landscape::read(file), {"guided", 12, 1}); }

void read_journal(const Path& file) {
  const tuner::Journal journal(file);
  for (const tuner::Journal::Entry& entry : journal.recovered())
    promise(Config::parse(entry.config).text() == entry.config, "a configuration reads back");
}

// A family, a precision, a problem and a configuration, as any database may hold them.
void plan_config(const Path& file) {
  const std::string text = read_file(file);
  const auto lines = split(text, "\n");
  if (lines.size() != 4) throw Error("not four lines");
  const Family& family = kernels::catalogue().named(lines[0]);
  const Problem problem = family.routine->parse(parse_precision(lines[1]), Settings::parse(lines[2]));
  const Config config = Config::parse(lines[3]);
  if (writes_nothing(family.routine->operands(problem))) return;
  for (const Device& device : fuzzed_devices()) {
    if (const Solver* solver = family.find_solver(config.kernel))
      static_cast<void>(solver->promising(device, problem, config));
    for (const Launch& launch : family.schedule(device, problem, config).value_or(Schedule{}).launches)
      promise(launch.groups.count() > 0 && launch.group_size.count() > 0 &&
                  launch.group_size.count() <= device.max_group_size,
              "a launch is valid");
  }
}

// It is its own kernel's file too, which exercises the includes, and it can reach no other text.
void read_own_kernel(const Path& file) {
  const std::string text = read_file(file);
  const auto read = std::make_shared<const spec::Spec>(spec::read_spec("a.json", {{"a.json", text}, {"a.cl", text}}));
  const Family family = spec::family_of(read);
  may_refuse([&] { codegen::spec_header(*read, family, {}); });
  const auto problem = spec::default_problem(*read);
  const auto names_file = [](const spec::KernelArgument& each) {
    return each.fill.is_file() || (each.answer && each.answer->is_file());
  };
  if (!problem || std::ranges::any_of(read->arguments, names_file)) return;
  spec::check_problem(*read, *problem);
  std::vector<std::string> notes;
  for (const Device& device : fuzzed_devices()) {
    tuner::make_plan(device, tuner::runnable_items(device, std::array{workload::Item{&family, *problem}}, notes));
    for (const Config& config : family.fallbacks(device, *problem))
      static_cast<void>(family.schedule(device, *problem, config));
  }
}

}  // namespace

std::span<const Reader> readers() {
  static constexpr std::array<Reader, 10> kAll = {{{"workload", read_workload},
                                                   {"suite", read_suite},
                                                   {"plan", read_tuning_plan},
                                                   {"results", read_results},
                                                   {"checkout", update_checkout},
                                                   {"landscape", read_landscape},
                                                   {"journal", read_journal},
                                                   {"config", plan_config},
                                                   {"spec", read_own_kernel},
                                                   {"npy", [](const Path& file) { spec::npy_layout(file); }}}};
  return kAll;
}

Reading try_reader(const Reader& reader, const Path& folder, std::string_view input) {
  const Path file = folder / "input";
  write_file(file, input);
  try {
    reader.read(file);
    return {};
  } catch (const Error& refusal) {
    // Naming the place turns any exception into an Error, so those of the libraries are told by their words.
    constexpr std::array<std::string_view, 6> kInner = {"[json.exception", "::_M_", "basic_string", "::at",
                                                        "bad optional",    "std::"};
    const auto shows = [&](std::string_view word) { return contains(refusal.what(), word) && !contains(input, word); };
    return {refusal.what(), std::ranges::any_of(kInner, shows)};
  } catch (const std::exception& failure) {
    return {failure.what(), true};
  }
}

}  // namespace hone::test
