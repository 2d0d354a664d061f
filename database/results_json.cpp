#include "database/results_json.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/settings.hpp"

namespace hone {
namespace {

constexpr int64_t kMaxComputeUnits = 1'000'000;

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

void write_trials(BulkWriter& writer, const Trials& trials, ConfigIds& ids) {
  Json json = Json::object();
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

class TrialsReader {
 public:
  explicit TrialsReader(const BulkValue& configs) {
    configs_.reserve(configs.MemberCount());
    for (const auto& config : configs.GetObject()) {
      if (!config.value.IsString()) throw Error("configs: '", excerpt(text_of(config.name)), "' is not text");
      const std::string_view text = text_of(config.value);
      if (!is_config_text(text))
        throw Error("configs: '", excerpt(text), "' is not a kernel followed by sorted NAME=VALUE pairs");
      configs_.emplace(text_of(config.name), text);
    }
  }

  [[nodiscard]] Trials read(const BulkValue& bulk) const {
    if (!bulk.IsObject()) throw Error("is not an object");
    const Json json = converted(bulk, {"confirmed_us", "timed_us"});
    Trials trials;
    if (json.contains("calls")) trials.calls = count_member(json, "calls");
    trials.scores = optional_text(json, "scores") == "true";
    if (json.contains("incumbent")) trials.incumbent = config(text_member(json, "incumbent"));
    read_times(bulk, "confirmed_us", Standing::confirmed, trials);
    read_times(bulk, "timed_us", Standing::timed, trials);
    if (json.contains("progress")) {
      for_each_element(json, "progress", [&](const Json& step) {
        trials.progress[count_member(step, "trial")] = number_member(step, "time_us");
      });
    }
    if (json.contains("recorded")) {
      for_each_element(json, "recorded",
                       [&](const Json& id) { trials.add(config(plain_text(id)), {Standing::recorded}); });
    }
    if (json.contains("failed")) {
      for (const auto& entry : object_member(json, "failed").items()) {
        Outcome outcome{Standing::failed, 0, plain_text(entry.value())};
        if (outcome.cause() == kWrongAnswer) outcome.standing = Standing::wrong;
        trials.add(config(entry.key()), std::move(outcome));
      }
    }
    return trials;
  }

 private:
  [[nodiscard]] std::string config(std::string_view id) const {
    const auto known = configs_.find(id);
    if (known == configs_.end()) throw Error("configuration '", excerpt(id), "' is not under 'configs'");
    return std::string(known->second);
  }

  void read_times(const BulkValue& bulk, const char* key, Standing standing, Trials& trials) const {
    const BulkValue* times = find_member(bulk, key);
    if (times == nullptr) return;
    if (!times->IsObject()) throw Error("'", key, "' is not an object");
    for (const auto& entry : times->GetObject()) {
      const double time = entry.value.IsNumber() ? entry.value.GetDouble() : -1;
      if (time < 0 || (time == 0 && !trials.scores)) {
        throw Error(key, '.', excerpt(text_of(entry.name)), " is ", excerpt(json_text(converted(entry.value))),
                    ", not a time above 0");
      }
      trials.add(config(text_of(entry.name)), {standing, time, {}});
    }
  }

  std::unordered_map<std::string_view, std::string_view> configs_;
};

Json capabilities_json(const Capabilities& capabilities) {
  return {{"compute_units", capabilities.compute_units},
          {"max_group_size", capabilities.max_group_size},
          {"local_bytes", capabilities.local_bytes},
          {"max_buffer_bytes", capabilities.max_buffer_bytes},
          {"features", capabilities.features}};
}

Capabilities capabilities_from(const Json& json) {
  Capabilities capabilities{count_member(json, "compute_units"),
                            count_member(json, "max_group_size"),
                            count_member(json, "local_bytes"),
                            count_member(json, "max_buffer_bytes"),
                            {}};
  if (capabilities.compute_units < 1 || capabilities.compute_units > kMaxComputeUnits)
    throw Error("'compute_units' is outside the range from 1 to ", kMaxComputeUnits);
  for_each_element(json, "features", [&](const Json& feature) { capabilities.features.insert(plain_text(feature)); });
  return capabilities;
}

Origin origin_from(std::string_view text) {
  for (const Origin origin : {Origin::hone, Origin::clblast, Origin::foreign}) {
    if (name(origin) == text) return origin;
  }
  throw Error("'origin' is '", excerpt(text), "', not hone, clblast or foreign");
}

}  // namespace

std::string results_text(const Results& results) {
  const Subject& subject = results.subject;
  Json json = {{"format", kResultsFormat},
               {"schema", kResultsSchema},
               {"family", subject.family},
               {"family_version", subject.version},
               {"origin", name(results.origin)},
               {"precision", name(subject.precision)},
               {"device", identity_json(subject.device)},
               {"drivers", results.drivers}};
  for (const Identity& spelling : results.clblast_spellings)
    json["clblast_spellings"].push_back(identity_json(spelling));
  if (results.capabilities) json["capabilities"] = capabilities_json(*results.capabilities);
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
    write_trials(writer, trials, ids);
    writer.close();
  }
  writer.close();
  writer.close();
  return writer.printed();
}

Results results_from(const BulkValue& bulk) {
  const Json json = converted(bulk, {"configs", "problems"});
  if (optional_text(json, "format") != kResultsFormat)
    throw Error("not a Hone result file: 'format' is not ", kResultsFormat);
  if (const int64_t schema = count_member(json, "schema"); schema != kResultsSchema) {
    throw Error("has schema ", schema, ", and this Hone reads schema ", kResultsSchema, ". Use a newer Hone");
  }
  Results results;
  results.subject = {text_member(json, "family"), count_member(json, "family_version"),
                     parse_precision(text_member(json, "precision")),
                     located("device", [&] { return normalized(identity_from(member(json, "device"))); })};
  if (results.subject.family != slug(results.subject.family)) {
    throw Error("'family' is '", excerpt(results.subject.family), "', but may hold only a-z, 0-9, _ and -");
  }
  results.origin = origin_from(text_member(json, "origin"));
  for_each_element(json, "drivers", [&](const Json& driver) { results.drivers.insert(plain_text(driver)); });
  if (json.contains("clblast_spellings")) {
    for_each_element(json, "clblast_spellings",
                     [&](const Json& spelling) { results.clblast_spellings.insert(identity_from(spelling)); });
  }
  if (json.contains("capabilities"))
    results.capabilities =
        located("capabilities", [&] { return capabilities_from(object_member(json, "capabilities")); });
  for (const char* key : {"configs", "problems"}) static_cast<void>(object_member(json, key));
  const TrialsReader reader(member_of(bulk, "configs"));
  for (const auto& problem : member_of(bulk, "problems").GetObject()) {
    const std::string_view text = text_of(problem.name);
    located(concat("problem '", excerpt(text, 200), "'"),
            [&] { results.problems[Settings::parse(text).text()].merge(reader.read(problem.value)); });
  }
  return results;
}

}  // namespace hone
