#include "cli/spec_options.hpp"

#include "cli/problem_options.hpp"
#include "cli/shared_options.hpp"
#include "database/store.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/spec/data.hpp"

namespace hone::cli {
namespace {

constexpr size_t kMaxSizeCombinations = 10'000;

using SizeLists = std::map<size_t, std::vector<std::string>>;

std::optional<size_t> size_named(const spec::Spec& spec, std::string_view name) {
  const auto size = std::ranges::find_if(
      spec.sizes, [&](const spec::ProblemSize& each) { return same_ignoring_case(each.name, name); });
  return size != spec.sizes.end() ? std::optional<size_t>(size - spec.sizes.begin()) : std::nullopt;
}

[[noreturn]] void refuse_size(const spec::Spec& spec, std::string_view word) {
  std::vector<std::string> forms;
  for (const spec::ProblemSize& size : spec.sizes) forms.push_back(size.name + "=N");
  throw UsageError("'{}' is not a size of {}{}{}", excerpt(word), spec.file.string(),
                   forms.empty() ? ", which has none" : ". Give --size ", join(forms, " "));
}

// Flags such as -n serve a size of that name too.
SizeLists sizes_from(const Arguments& arguments, const spec::Spec& spec) {
  SizeLists lists;
  for (const Option& option : problem_options()) {
    if (!arguments.has(option.key())) continue;
    const auto size = size_named(spec, option.key());
    if (!size) refuse_size(spec, option.key());
    lists[*size] = arguments.words(option.key());
  }
  std::optional<size_t> size;
  for (const std::string& word : arguments.words("size")) {
    const size_t equals = word.find('=');
    if (equals != std::string::npos) size = size_named(spec, word.substr(0, equals));
    if (!size) refuse_size(spec, word);
    lists[*size].push_back(word.substr(equals == std::string::npos ? 0 : equals + 1));
  }
  return lists;
}

void add_combinations(const SizeLists& lists, const spec::SpecTarget& target, workload::Workload& workload) {
  const Routine& routine = *target.family().routine;
  std::vector<Problem> problems = {routine.blank(target.spec().precision())};
  try {
    for (const auto& [size, values] : lists) {
      if (problems.size() * values.size() > kMaxSizeCombinations)
        throw Error("there are more than the limit of {} combinations", kMaxSizeCombinations);
      for (const Problem& fewer : std::exchange(problems, {})) {
        for (const std::string& value : values) routine.assign(problems.emplace_back(fewer), size, value);
      }
    }
    for (const Problem& problem : problems) workload.add({&target.family(), routine.completed(problem)});
  } catch (const Error& failure) {
    throw UsageError("--size: {}", failure.what());
  }
}

}  // namespace

std::unique_ptr<spec::SpecTarget> spec_from(const Arguments& arguments) {
  if (!arguments.has("spec")) {
    for (const std::string_view key : {"size", "unchecked"}) {
      if (arguments.has(key)) throw UsageError("--{} goes with --spec", key);
    }
    return nullptr;
  }
  for (const std::string_view key : {"family", "precision", "target", "plan", "clblast-json", "tree"}) {
    if (arguments.has(key)) throw UsageError("--{} does not go with --spec", key);
  }
  spec::Spec read = spec::read_spec(arguments.path("spec"));
  if (arguments.has("unchecked")) spec::leave_unchecked(read);
  auto target = std::make_unique<spec::SpecTarget>(std::move(read));
  std::ranges::for_each(target->spec().notes, note);
  return target;
}

std::vector<Family> families_with(const spec::SpecTarget* target) {
  std::vector<Family> families(kernels::catalogue().begin(), kernels::catalogue().end());
  if (target != nullptr) families.push_back(target->family());
  return families;
}

std::vector<workload::Item> spec_problems(const Arguments& arguments, const spec::SpecTarget& target) {
  const SizeLists sizes = sizes_from(arguments, target.spec());
  workload::Workload workload;
  if (!arguments.has("files") && !arguments.has("problems") && !arguments.has("suite")) {
    add_combinations(sizes, target, workload);
    return workload.items();
  }
  if (target.spec().sizes.empty())
    throw UsageError("{} has no Sizes, so it has only one problem and takes no list of them",
                     target.spec().file.string());
  // Beside a list, a flag fills in what the list leaves out.
  workload::Context context{target.families(), &target.family(), {target.spec().precision()}};
  for (const auto& [size, values] : sizes) {
    if (values.size() > 1) throw UsageError("beside a list of problems, --size gives each size one value");
    context.defaults.set(target.spec().sizes[size].name, values.front());
  }
  add_listed_problems(arguments, context, workload);
  if (workload.items().empty()) throw Error("there is no problem to work on");
  return workload.items();
}

std::vector<workload::Item> runnable_spec_problems(const Arguments& arguments, const spec::SpecTarget& target) {
  std::vector<workload::Item> items = spec_problems(arguments, target);
  for (const workload::Item& item : items) {
    try {
      spec::check_problem(target.spec(), item.problem);
    } catch (const Error& failure) {
      const std::string sizes = item.routine().describe(item.problem).text();
      throw Error("{}{}", failure.what(), sizes.empty() ? "" : formatted(" (for {})", sizes));
    }
  }
  return items;
}

namespace {

Database current_part(Database database, const Path& folder, const spec::SpecTarget& target) {
  const Family& family = target.family();
  std::set<std::string> stale;
  for (const auto& entry : database.results()) {
    if (is_about(entry.second, family)) stale.insert(label(entry.first.device));
  }
  database = target.valid_part(std::move(database));
  for (const auto& entry : database.results()) stale.erase(label(entry.first.device));
  if (!stale.empty()) {
    note(formatted(
        "{}: the results of {} on {} are stale, as the kernel or its reference has changed since. Tune it again",
        folder.string(), family.name, join(stale, ", ")));
  }
  return database;
}

}  // namespace

Database current_results(const Path& folder, const spec::SpecTarget& target) {
  return current_part(Store(folder).load(), folder, target);
}

Selector spec_selector(const Arguments& arguments, const spec::SpecTarget& target) {
  Selector selector;
  const UserDatabase own = user_database(arguments);
  const Database stored = own.results_of(target.family().name, target.spec().precision());
  selector.lay_over(target.families(), current_part(stored, own.folder, target), utf8(own.folder));
  if (arguments.has("db"))
    selector.lay_over(target.families(), current_results(arguments.path("db"), target), arguments.text("db"));
  return selector;
}

}  // namespace hone::cli
