#include "database/results_json.hpp"

#include <unordered_map>

#include "core/settings.hpp"

namespace hone {
namespace {

constexpr int64_t kMaxComputeUnits = 1'000'000;

// Each configuration is spelt out once, and problems refer to it by a hash of that text, which
// other rows cannot disturb.
std::map<std::string_view, std::string> config_ids(const Results& results) {
  std::map<std::string_view, std::string> ids;
  for (const auto& problem : results.problems) {
    for (const auto& outcome : problem.second.outcomes) ids.try_emplace(ids.end(), outcome.first);
  }
  std::set<std::string_view> taken;
  for (auto& [config, id] : ids) {
    id = hex(stable_hash(config) * 0x9e3779b97f4a7c15U, 8);
    while (taken.contains(id)) id += '+';
    taken.insert(id);
  }
  return ids;
}

Json trials_json(const Trials& trials, const std::map<std::string_view, std::string>& ids) {
  Json json = Json::object();
  if (trials.calls > 0) json["calls"] = trials.calls;
  if (trials.scores) json["scores"] = true;
  if (trials.outcomes.contains(trials.incumbent)) json["incumbent"] = ids.at(trials.incumbent);
  for (const auto& [trial, time] : trials.progress) json["progress"].push_back({{"trial", trial}, {"time_us", time}});
  for (const auto& [config, outcome] : trials.outcomes) {
    const std::string& id = ids.at(config);
    if (outcome.has_time()) {
      json[outcome.standing == Standing::timed ? "timed_us" : "confirmed_us"][id] = outcome.microseconds;
    } else if (outcome.standing == Standing::recorded) {
      json["recorded"].push_back(id);
    } else {
      json["failed"][id] = outcome.failure;
    }
  }
  return json;
}

class TrialsReader {
 public:
  explicit TrialsReader(const Json& configs) {
    for (const auto& config : configs.items()) {
      const std::string& text = text_member(configs, config.key());
      if (!is_config_text(text))
        throw Error("configs: '", excerpt(text), "' is not a kernel followed by sorted NAME=VALUE pairs");
      configs_.emplace(config.key(), text);
    }
  }

  [[nodiscard]] Trials read(const Json& json) const {
    if (!json.is_object()) throw Error("is not an object");
    Trials trials;
    if (json.contains("calls")) trials.calls = count_member(json, "calls");
    trials.scores = optional_text(json, "scores") == "true";
    if (json.contains("incumbent")) trials.incumbent = config(text_member(json, "incumbent"));
    read_times(json, "confirmed_us", Standing::confirmed, trials);
    read_times(json, "timed_us", Standing::timed, trials);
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
  [[nodiscard]] std::string config(const std::string& id) const {
    const auto known = configs_.find(id);
    if (known == configs_.end()) throw Error("configuration '", excerpt(id), "' is not under 'configs'");
    return std::string(known->second);
  }

  void read_times(const Json& json, const char* key, Standing standing, Trials& trials) const {
    if (!json.contains(key)) return;
    for (const auto& entry : object_member(json, key).items()) {
      const double time = entry.value().is_number() ? entry.value().get<double>() : -1;
      if (time < 0 || (time == 0 && !trials.scores)) {
        throw Error(key, '.', excerpt(entry.key()), " is ", excerpt(json_text(entry.value())), ", not a time above 0");
      }
      trials.add(config(entry.key()), {standing, time, {}});
    }
  }

  std::unordered_map<std::string, std::string_view> configs_;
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
               {"drivers", results.drivers},
               {"configs", Json::object()},
               {"problems", Json::object()}};
  for (const Identity& spelling : results.clblast_spellings)
    json["clblast_spellings"].push_back(identity_json(spelling));
  if (results.capabilities) json["capabilities"] = capabilities_json(*results.capabilities);
  const auto ids = config_ids(results);
  Json& configs = json["configs"];
  for (const auto& [config, id] : ids) configs[id] = config;
  for (const auto& [problem, trials] : results.problems) json["problems"][problem] = trials_json(trials, ids);
  return json_text(json, 1) + '\n';
}

Results results_from(const Json& json) {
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
  const TrialsReader reader(object_member(json, "configs"));
  for (const auto& problem : object_member(json, "problems").items()) {
    located(concat("problem '", excerpt(problem.key(), 200), "'"),
            [&] { results.problems[Settings::parse(problem.key()).text()].merge(reader.read(problem.value())); });
  }
  return results;
}

}  // namespace hone
