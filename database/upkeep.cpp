#include "database/upkeep.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "database/table_builder.hpp"

namespace hone {
namespace {

const Family* own_family(const Results& results, std::span<const Family> families) {
  const auto family = std::ranges::find_if(families, [&](const Family& each) { return is_about(results, each); });
  return family != families.end() ? &*family : nullptr;
}

void check_own(const Results& results, const Family& family) {
  for (const auto& problem : results.problems) {
    located(concat("problem '", excerpt(problem.first, 200), "'"), [&] {
      static_cast<void>(family.routine->parse(results.subject.precision, Settings::parse(problem.first)));
      for (const auto& outcome : problem.second.outcomes) {
        const std::string kernel = Config::parse(outcome.first).kernel;
        if (family.find_solver(kernel) == nullptr) throw Error(family.name, " has no kernel '", excerpt(kernel), "'");
      }
    });
  }
}

void check_file(const Store& store, const Path& file, std::span<const Family> families,
                std::span<const ExternalLibrary* const> libraries) {
  const Results results = Store::read(file);
  located(file.string(), [&] {
    const Subject& subject = results.subject;
    if (!store.is_in_place(file, subject))
      throw Error("belongs in ", store.path_of(subject).string(), "; --repair moves it");
    if (results.origin.is_library()) {
      const auto library = std::ranges::find(libraries, results.origin.name,
                                             [](const ExternalLibrary* each) { return lower(each->name()); });
      if (library == libraries.end())
        throw Error("'origin' is '", results.origin.name, "', which is no library that Hone knows");
      if (!(*library)->has_family(subject.family))
        throw Error((*library)->name(), " has no family '", subject.family, "'");
    }
    if (results.origin != Origin::own()) return;
    const Family* family = own_family(results, families);
    if (family == nullptr) throw Error("Hone has no family '", subject.family, "'");
    if (subject.version == family->version) check_own(results, *family);
  });
}

}  // namespace

size_t add_parameter(Results& results, std::string_view kernel, std::string_view parameter, std::string_view value) {
  const auto extended = [&](const std::string& text) {
    Config config = Config::parse(text);
    if ((kernel.empty() || config.kernel == kernel) && config.parameters.find(parameter) == nullptr) {
      config.parameters.set(parameter, value);
    }
    return config.text();
  };
  size_t changed = 0;
  for (auto& problem : results.problems) {
    Trials& trials = problem.second;
    for (auto& [config, outcome] : std::exchange(trials.outcomes, {})) {
      std::string text = extended(config);
      changed += text != config ? 1 : 0;
      trials.add(std::move(text), std::move(outcome));
    }
    if (!trials.incumbent.empty()) trials.incumbent = extended(trials.incumbent);
  }
  return changed;
}

size_t prune(Results& results, std::span<const Family> families) {
  const Family* family = own_family(results, families);
  // A spec's versions are hashes, which have no order.
  const bool outdated = family != nullptr && (family->from_spec ? results.subject.version != family->version
                                                                : results.subject.version < family->version);
  std::set<std::string_view> working;
  const std::vector<Contest> all = outdated ? std::vector<Contest>{} : contests(results);
  for (const Contest& contest : all) {
    for (const Contest::Entrant& entrant : contest.entrants) {
      if (entrant.works) working.insert(entrant.config);
    }
  }

  // Hone's own failures matter only for a configuration that something could select. Other families' shape the
  // defaults.
  Results pruned = results;
  pruned.problems.clear();
  size_t dropped = 0;
  for (const auto& [problem, trials] : results.problems) {
    const auto contest = std::ranges::find(all, problem, &Contest::problem);
    for (const auto& [config, outcome] : trials.outcomes) {
      const bool entered = contest != all.end() && contest->find(config) != nullptr;
      if (outdated ||
          !(outcome.standing == Standing::wrong || (entered && (family == nullptr || working.contains(config))))) {
        ++dropped;
        continue;
      }
      pruned.problems
          .try_emplace(problem,
                       Trials{trials.calls, trials.scores, {}, {}, trials.incumbent, trials.run, trials.spread})
          .first->second.add(config, outcome);
    }
  }
  results = std::move(pruned);
  return dropped;
}

std::vector<Change> changes(const Database& before, const Database& after) {
  std::map<std::pair<Subject, std::string>, Change> all;
  for (const auto& [database, side] : {std::pair{&before, &Change::before}, std::pair{&after, &Change::after}}) {
    for (const auto& [subject, results] : database->results()) {
      for (const Contest& contest : contests(results)) {
        const std::string problem(contest.problem);
        Change& change = all.try_emplace({subject, problem}, Change{subject, problem, {}, {}}).first->second;
        const std::string winner(contest.winner());
        change.*side = {winner, results.problems.at(problem).outcomes.at(winner).microseconds};
      }
    }
  }
  std::vector<Change> differing;
  for (auto& entry : all) {
    if (entry.second.before != entry.second.after) differing.push_back(std::move(entry.second));
  }
  return differing;
}

std::vector<std::string> faults(const Store& store, std::span<const Family> families,
                                std::span<const ExternalLibrary* const> libraries) {
  std::vector<std::string> found;
  for (const Path& file : store.files()) {
    try {
      check_file(store, file, families, libraries);
    } catch (const Error& fault) {
      found.emplace_back(fault.what());
    }
  }
  return found;
}

}  // namespace hone
