// Prints a result file, which results_json.cpp reads.
#include <algorithm>

#include "database/results_json.hpp"

namespace hone {
namespace {

std::vector<const Trials*> newest_first(const Trials& trials) {
  std::vector<const Trials*> runs;
  for (const Trials& run : trials.each_run()) runs.push_back(&run);
  std::ranges::reverse(runs);
  return runs;
}

// Each configuration is spelt out once, and problems refer to it by a hash of that text, which
// other rows cannot disturb.
class ConfigIds {
 public:
  explicit ConfigIds(const Results& results) {
    std::vector<std::tuple<uint32_t, std::string_view, size_t>> all;
    const auto add = [&](std::string_view config) { all.emplace_back(hash(config), config, all.size()); };
    for (const auto& problem : results.problems) {
      for (const Trials* trials : newest_first(problem.second)) {
        for (const auto& outcome : trials->outcomes) add(outcome.first);
        if (!trials->reference.config.empty()) add(trials->reference.config);
      }
    }
    std::sort(all.begin(), all.end());
    row_of_outcome_.resize(all.size());
    for (const auto& [number, config, outcome] : all) {
      const bool collides = !rows_.empty() && rows_.back().hash == number;
      if (!collides || rows_.back().config != config)
        rows_.push_back({number, config, collides ? rows_.back().id + '+' : hex(uint64_t{number} << 32U, 8)});
      row_of_outcome_[outcome] = rows_.size() - 1;
    }
  }

  struct Row {
    uint32_t hash;
    std::string_view config;
    std::string id;
  };
  /// In the order of their ids.
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

  /// The row of each outcome in turn and then of the reference, run by run and problem by problem.
  const Row& next() { return rows_[row_of_outcome_.at(taken_++)]; }

 private:
  static uint32_t hash(std::string_view config) {
    return static_cast<uint32_t>((stable_hash(config) * 0x9e3779b97f4a7c15U) >> 32U);
  }

  std::vector<Row> rows_;
  std::vector<size_t> row_of_outcome_;
  size_t taken_ = 0;
};

using TimedRows = std::vector<std::pair<const ConfigIds::Row*, double>>;

void write_times(BulkWriter& writer, std::string_view key, TimedRows times) {
  if (times.empty()) return;
  std::ranges::sort(times);
  writer.open(key);
  for (const auto& [row, time] : times) {
    writer.text(row->id);
    writer.number(time);
  }
  writer.close();
}

Json run_json(const TuningRun& run) {
  Json json = Json::object();
  if (!run.date.empty()) json["date"] = run.date;
  if (!run.version.empty()) json["hone"] = run.version;
  if (!run.driver.empty()) json["driver"] = run.driver;
  if (run.budget_seconds != 0) json["budget_s"] = run.budget_seconds;
  if (run.max_kernels != 0) json["max_kernels"] = run.max_kernels;
  if (!run.digest.empty()) json["digest"] = run.digest;
  return json;
}

// Their names tell nearly all runs apart.
std::map<TuningRun, std::string> run_ids(const Results& results) {
  std::map<TuningRun, std::string> ids;
  for (const auto& problem : results.problems) {
    for (const Trials& trials : problem.second.each_run()) ids.try_emplace(trials.run);
  }
  ids.erase(TuningRun{});
  std::set<std::string> taken;
  for (auto& [run, id] : ids) {
    id = run.name();
    for (size_t use = 2; !taken.insert(id).second; ++use) id = formatted("{}+{}", run.name(), use);
  }
  return ids;
}

void write_trials(BulkWriter& writer, const Trials& trials, ConfigIds& ids,
                  const std::map<TuningRun, std::string>& runs) {
  Json json = Json::object();
  if (const auto run = runs.find(trials.run); run != runs.end()) json["run"] = run->second;
  if (trials.spread > 0) json["spread"] = trials.spread;
  if (trials.scores) json["scores"] = true;
  for (const auto& [trial, time] : trials.progress) json["progress"].push_back({{"trial", trial}, {"time_us", time}});
  TimedRows confirmed;
  TimedRows timed;
  for (const auto& [config, outcome] : trials.outcomes) {
    const ConfigIds::Row& row = ids.next();
    if (config == trials.incumbent) json["incumbent"] = row.id;
    if (const auto known = trials.portability.find(config); known != trials.portability.end()) {
      json["portability"][row.id] = {{"other_sizes", known->second.other_sizes},
                                     {"local_bytes", known->second.local_bytes}};
    }
    if (const auto known = trials.schedules.find(config); known != trials.schedules.end())
      json["schedules"][row.id] = known->second;
    if (outcome.has_time()) {
      (outcome.standing == Standing::timed ? timed : confirmed).emplace_back(&row, outcome.microseconds);
    } else if (outcome.standing == Standing::recorded) {
      json["recorded"].push_back(row.id);
    } else {
      json["failed"][row.id] = outcome.failure;
    }
  }
  if (!trials.reference.data.empty()) json["reference_data"] = trials.reference.data;
  if (!trials.reference.config.empty()) json["reference_config"] = ids.next().id;
  if (trials.calls > 0) writer.member("calls", trials.calls);
  write_times(writer, "confirmed_us", std::move(confirmed));
  for (const auto& entry : json.items()) writer.member(entry.key(), entry.value());
  write_times(writer, "timed_us", std::move(timed));
}

void write_problem(BulkWriter& writer, const Trials& trials, ConfigIds& ids,
                   const std::map<TuningRun, std::string>& runs) {
  const std::vector<const Trials*> all = newest_first(trials);
  write_trials(writer, *all.front(), ids, runs);
  if (all.size() == 1) return;
  writer.open_list("earlier");
  for (const Trials* earlier : std::span(all).subspan(1)) {
    writer.open();
    write_trials(writer, *earlier, ids, runs);
    writer.close();
  }
  writer.close_list();
}

}  // namespace

std::string results_text(const Results& results) {
  const Subject& subject = results.subject;
  Json json = {{"format", kResultsFormat},
               {"schema", kResultsSchema},
               {"family", subject.family},
               {"family_version", subject.version},
               {"origin", results.origin.name},
               {"precision", name(subject.precision)},
               {"device", identity_json(subject.device)},
               {"drivers", results.drivers}};
  for (const Identity& spelling : results.spellings)
    json[spellings_key(results.origin)].push_back(identity_json(spelling));
  if (results.capabilities) json["capabilities"] = capabilities_json(*results.capabilities);
  const auto runs = run_ids(results);
  for (const auto& [run, id] : runs) json["runs"][id] = run_json(run);
  ConfigIds ids(results);
  BulkWriter writer;
  writer.open();
  for (const auto& entry : json.items()) writer.member(entry.key(), entry.value());
  writer.open("configs");
  for (const ConfigIds::Row& row : ids.rows()) writer.text(row.id), writer.text(row.config);
  writer.close();
  writer.open("problems");
  for (const auto& [problem, trials] : results.problems) {
    writer.open(problem);
    write_problem(writer, trials, ids, runs);
    writer.close();
  }
  writer.close();
  writer.close();
  return writer.printed();
}

}  // namespace hone
