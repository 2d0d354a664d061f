// Prints a result file, which results_json.cpp reads.
#include <algorithm>

#include "database/results_json.hpp"

namespace hone {
namespace {

// Each configuration is spelt out once, and problems refer to it by a hash of that text, which
// other rows cannot disturb.
class ConfigIds {
 public:
  explicit ConfigIds(const Results& results) {
    std::vector<std::tuple<uint32_t, std::string_view, size_t>> all;
    for (const auto& problem : results.problems) {
      for (const auto& outcome : problem.second.outcomes)
        all.emplace_back(hash(outcome.first), outcome.first, all.size());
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

  /// The row of each outcome in turn, problem by problem.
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
  for (const auto& [row, time] : times) writer.text(row->id), writer.number(time);
  writer.close();
}

Json run_json(const TuningRun& run) {
  return {{"date", run.date}, {"hone", run.version}, {"driver", run.driver}, {"budget_s", run.budget_seconds}};
}

// Runs are few, and their dates tell nearly all of them apart.
std::map<TuningRun, std::string> run_ids(const Results& results) {
  std::map<TuningRun, std::string> ids;
  for (const auto& problem : results.problems) ids.try_emplace(problem.second.run);
  ids.erase(TuningRun{});
  std::map<std::string_view, size_t> uses;
  for (auto& [run, id] : ids) id = ++uses[run.date] == 1 ? run.date : concat(run.date, '+', uses[run.date]);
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
    if (outcome.has_time()) {
      (outcome.standing == Standing::timed ? timed : confirmed).emplace_back(&row, outcome.microseconds);
    } else if (outcome.standing == Standing::recorded) {
      json["recorded"].push_back(row.id);
    } else {
      json["failed"][row.id] = outcome.failure;
    }
  }
  if (trials.calls > 0) writer.member("calls", trials.calls);
  write_times(writer, "confirmed_us", std::move(confirmed));
  for (const auto& entry : json.items()) writer.member(entry.key(), entry.value());
  write_times(writer, "timed_us", std::move(timed));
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
  if (results.max_kernels > 0) json["max_kernels"] = results.max_kernels;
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
    write_trials(writer, trials, ids, runs);
    writer.close();
  }
  writer.close();
  writer.close();
  return writer.printed();
}

}  // namespace hone
