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
    located(formatted("problem '{}'", excerpt(problem.first, 200)), [&] {
      static_cast<void>(family.routine->parse(results.subject.precision, Settings::parse(problem.first)));
      for (const auto& outcome : problem.second.outcomes) {
        const std::string kernel = Config::parse(outcome.first).kernel;
        if (family.find_solver(kernel) == nullptr) throw Error("{} has no kernel '{}'", family.name, excerpt(kernel));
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
      throw Error("belongs in {}; --repair moves it", store.path_of(subject).string());
    if (results.origin.is_library()) {
      const auto library = std::ranges::find(libraries, results.origin.name,
                                             [](const ExternalLibrary* each) { return lower(each->name()); });
      if (library == libraries.end())
        throw Error("'origin' is '{}', which is no library that Hone knows", results.origin.name);
      if (!(*library)->has_family(subject.family))
        throw Error("{} has no family '{}'", (*library)->name(), subject.family);
    }
    if (results.origin != Origin::own()) return;
    const Family* family = own_family(results, families);
    if (family == nullptr) throw Error("Hone has no family '{}'", subject.family);
    if (subject.version != family->version) {
      throw Error("is of version {} of {}, and lookup uses only version {}{}", subject.version, subject.family,
                  family->version,
                  subject.version < family->version ? "; hone db prune drops it" : ". Use a newer Hone");
    }
    check_own(results, *family);
  });
}

// By problem and configuration.
using Needed = std::map<std::pair<std::string_view, std::string_view>, const Outcome*>;

Needed needed_outcomes(const Results& results) {
  const std::vector<Ranking> all = rankings_of(results);
  std::set<std::string_view> working;
  for (const Ranking& ranking : all) {
    for (const Ranking::Entrant& entrant : ranking.entrants) {
      if (entrant.works) working.insert(entrant.config);
    }
  }
  Needed needed;
  for (const auto& [problem, trials] : results.problems) {
    const auto ranking = std::ranges::lower_bound(all, problem, {}, &Ranking::problem);
    const bool has_ranking = ranking != all.end() && ranking->problem == problem;
    for (const auto& [config, outcome] : trials.outcomes) {
      const bool entered = has_ranking && ranking->find(config) != nullptr;
      // Hone's own failures matter only for a configuration that something could select. A spec's bar its default,
      // and other families' shape the defaults.
      const bool matters = results.origin == Origin::own()    ? entered && working.contains(config)
                           : results.origin == Origin::spec() ? entered || !outcome.failure.empty()
                                                              : entered;
      if (matters || outcome.standing == Standing::wrong) needed[{problem, config}] = &outcome;
    }
  }
  return needed;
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
  results.edit_runs([&](const std::string& /*problem*/, Trials& trials) {
    for (auto& [config, outcome] : std::exchange(trials.outcomes, {})) {
      std::string text = extended(config);
      changed += text != config ? 1 : 0;
      trials.add(std::move(text), std::move(outcome));
    }
    for (const auto& [config, known] : std::exchange(trials.portability, {}))
      trials.portability[extended(config)] = known;
    for (std::string* config : {&trials.incumbent, &trials.reference.config}) {
      if (!config->empty()) *config = extended(*config);
    }
  });
  return changed;
}

size_t prune(Results& results, std::span<const Family> families) {
  const Family* family = own_family(results, families);
  // A spec's versions are hashes, which have no order.
  const bool outdated = family != nullptr && (family->is_from_spec() ? results.subject.version != family->version
                                                                     : results.subject.version < family->version);
  const Results whole = results;
  const Needed needed = outdated ? Needed() : needed_outcomes(whole);
  size_t dropped = 0;
  results.edit_runs([&](const std::string& problem, Trials& run) {
    const Trials& sum = whole.problems.at(problem);
    const bool was_searched = !run.is_unsearched();
    dropped += std::erase_if(run.outcomes, [&](const auto& entry) {
      const auto counted = needed.find({problem, entry.first});
      if (counted == needed.end()) return true;
      // A confirmed time may have been replaced by one from a later search, and then both runs are needed.
      const auto has_it = [&](const Trials& each) {
        const auto own = each.outcomes.find(entry.first);
        return own != each.outcomes.end() && own->second == *counted->second;
      };
      return !has_it(run) && std::ranges::any_of(sum.each_run(), has_it);
    });
    run.portability.clear();
    for (const auto& [config, known] : sum.portability) {
      if (run.outcomes.contains(config)) run.portability[config] = known;
    }
    run.progress.clear();
    if (was_searched && run.is_unsearched() && results.origin.is_library()) run.incumbent.clear();
  });
  return dropped;
}

size_t remove_runs(Results& results, const std::function<bool(const TuningRun&)>& is_named) {
  size_t removed = 0;
  std::set<std::string> removed_drivers;
  std::set<std::string> kept_drivers;
  results.edit_runs([&](const std::string& /*problem*/, Trials& trials) {
    (is_named(trials.run) ? removed_drivers : kept_drivers).insert(trials.run.driver);
    if (is_named(trials.run)) removed += std::exchange(trials.outcomes, {}).size();
  });
  for (const std::string& driver : removed_drivers) {
    if (!kept_drivers.contains(driver)) results.drivers.erase(driver);
  }
  return removed;
}

std::vector<Change> changes(const Database& before, const Database& after) {
  std::map<std::pair<Subject, std::string>, Change> all;
  for (const auto& [database, side] : {std::pair{&before, &Change::before}, std::pair{&after, &Change::after}}) {
    for (const auto& [subject, results] : database->results()) {
      for (const Ranking& ranking : rankings_of(results)) {
        const std::string problem(ranking.problem);
        Change& change = all.try_emplace({subject, problem}, Change{subject, problem, {}, {}}).first->second;
        const std::string winner(ranking.winner());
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
