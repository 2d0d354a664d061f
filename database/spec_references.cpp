#include "database/spec_references.hpp"

#include <algorithm>

#include "core/platform/files.hpp"
#include "database/groups.hpp"
#include "database/table_builder.hpp"
#include "kernels/spec/data.hpp"
#include "kernels/spec/defaults.hpp"
#include "kernels/spec/invocation.hpp"

namespace hone::spec {

namespace {

// Reading a file of gigabytes would take longer than tuning.
uint64_t hash_of_file(const Path& file) {
  std::error_code absent;
  const uintmax_t bytes = file_size(file, absent);
  if (absent || bytes <= kMaxFileBytes) return stable_hash(read_file(file));
  return stable_hash(formatted("{} {}", bytes, static_cast<int64_t>(last_write_time(file).time_since_epoch().count())));
}

}  // namespace

bool mentions_local_memory(const Spec& spec) {
  if (spec.language != Language::opencl) return spec.language == Language::cuda;
  std::string text = spec.tuned.source + ' ' + spec.tuned.options;
  for (const TuningParameter& parameter : spec.parameters) text += ' ' + join(parameter.words, " ");
  for (const Macro& macro : spec.macros) text += ' ' + macro.value.text();
  return std::ranges::any_of(split(text, " \t\n(),;*=#{}'\"/"),
                             [](std::string_view word) { return word == "local" || word == "__local"; });
}

References::References(std::shared_ptr<const Spec> spec, const Family& family)
    : spec_(std::move(spec)),
      family_(family),
      default_(spec_->is_own_reference() ? config_at(*spec_, default_point(*spec_)).text() : "") {}

Reference References::of(const Problem& problem) const {
  const std::lock_guard lock(mutex_);
  std::string hashes;
  const auto add = [&](const Fill& fill) {
    if (!fill.is_file()) return;
    const Path file = file_for(*spec_, fill, problem);
    if (!hashes_.contains(file)) hashes_.emplace(file, hash_of_file(file));
    hashes += hex(hashes_.at(file));
  };
  try {
    for (const KernelArgument& argument : spec_->arguments) {
      add(argument.fill);
      if (argument.answer) add(*argument.answer);
    }
  } catch (const Error&) {
    hashes.clear();
  }
  return {hashes.empty() ? "" : hex(stable_hash(hashes)), default_};
}

// Earlier defaults that disagreed with today's, or are no longer among the values. Schema 2 recorded none, which is
// the empty text.
std::set<std::string> References::refuted_defaults(const Results& results) const {
  std::set<std::string> earlier;
  std::set<std::string> refuted;
  for (const auto& problem : results.problems) {
    for (const Trials& run : problem.second.each_run()) {
      const std::string& then = run.reference.config;
      if (then == default_ || (then.empty() && run.incumbent == default_)) continue;
      earlier.insert(then);
      if (run.has_standing(default_, Standing::wrong) || (!then.empty() && !point_of(*spec_, Config::parse(then))))
        refuted.insert(then);
    }
  }
  for (const auto& problem : results.problems) {
    for (const Trials& run : problem.second.each_run()) {
      for (const std::string& then : earlier) {
        if (run.reference.config == default_ && run.has_standing(then, Standing::wrong)) refuted.insert(then);
      }
    }
  }
  return refuted;
}

Database References::valid_part(Database database) const {
  const bool has_local_memory = mentions_local_memory(*spec_);
  std::erase_if(database.results(), [&](const auto& entry) { return !serves(entry.second, family_); });
  for (auto& entry : database.results()) {
    Results& results = entry.second;
    const std::set<std::string> refuted = default_.empty() ? std::set<std::string>() : refuted_defaults(results);
    results.edit_runs([&](const std::string& problem, Trials& run) {
      const std::string data = run.reference.data.empty() ? "" : of(stored_problem(family_, results, problem)).data;
      if (refuted.contains(run.reference.config) || (!data.empty() && data != run.reference.data)) run.outcomes.clear();
      for (const auto& outcome : run.outcomes) {
        if (!has_local_memory) run.portability.try_emplace(outcome.first);
      }
    });
  }
  std::erase_if(database.results(), [](const auto& entry) { return entry.second.problems.empty(); });
  return database;
}

}  // namespace hone::spec
