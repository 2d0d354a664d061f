#include "database/results_json.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/settings.hpp"
#include "database/runs.hpp"

namespace hone {
namespace {

constexpr int64_t kMaxComputeUnits = 1'000'000;

int64_t optional_count(const Json& json, const char* key) { return json.contains(key) ? count_member(json, key) : 0; }

TuningRun run_from(const Json& json) {
  if (!json.is_object()) throw Error("is not an object");
  if (json.contains("date")) check_date(text_member(json, "date"));
  return {optional_text(json, "date"),         optional_text(json, "hone"),
          optional_text(json, "driver"),       json.contains("budget_s") ? number_member(json, "budget_s") : 0,
          optional_count(json, "max_kernels"), optional_text(json, "digest")};
}

// Schemas 1 and 2 had one cap for a whole file, and no run for other tuners' results or for what was not confirmed.
void complete_runs(Results& results, int64_t max_kernels) {
  const TuningRun undated{.driver = results.drivers.size() == 1 ? *results.drivers.begin() : "",
                          .digest = digest_of(results)};
  results.edit_runs([&](const std::string& /*problem*/, Trials& trials) {
    if (trials.run == TuningRun()) trials.run = undated;
    trials.run.max_kernels = max_kernels;
  });
}

class TrialsReader {
 public:
  TrialsReader(const BulkValue& configs, const Json& runs) {
    for (const auto& entry : runs.items())
      runs_[entry.key()] =
          located(formatted("run '{}'", excerpt(entry.key())), [&] { return run_from(entry.value()); });
    for (const auto [id, config] : configs.members()) {
      if (!config.is_string()) throw Error("configs: '{}' is not text", excerpt(id));
      if (!is_config_text(config.text()))
        throw Error("configs: '{}' is not a kernel followed by sorted NAME=VALUE pairs", excerpt(config.text()));
      configs_.emplace(id, config.text());
    }
  }

  [[nodiscard]] Trials read(const BulkValue& bulk) const {
    std::vector<Trials> runs;
    runs.push_back(read_run(bulk));
    if (const BulkValue* earlier = bulk.find("earlier")) {
      if (!earlier->is_array()) throw Error("'earlier' is not a list");
      for (const BulkValue& run : earlier->elements())
        runs.push_back(located(formatted("earlier[{}]", runs.size() - 1), [&] { return read_run(run); }));
    }
    return add_up(std::move(runs));
  }

 private:
  [[nodiscard]] Trials read_run(const BulkValue& bulk) const {
    if (!bulk.is_object()) throw Error("is not an object");
    const Json json = bulk.converted({"confirmed_us", "timed_us", "earlier"});
    Trials trials;
    if (json.contains("calls")) trials.calls = count_member(json, "calls");
    trials.scores = optional_text(json, "scores") == "true";
    if (json.contains("incumbent")) trials.incumbent = config(text_member(json, "incumbent"));
    if (json.contains("run")) {
      const auto run = runs_.find(text_member(json, "run"));
      if (run == runs_.end()) throw Error("run '{}' is not under 'runs'", excerpt(text_member(json, "run")));
      trials.run = run->second;
    }
    if (json.contains("spread")) trials.spread = std::max(number_member(json, "spread"), 0.0);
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
    trials.reference.data = optional_text(json, "reference_data");
    if (json.contains("reference_config")) trials.reference.config = config(text_member(json, "reference_config"));
    if (json.contains("schedules")) {
      for (const auto& entry : object_member(json, "schedules").items())
        trials.schedules[config(entry.key())] = plain_text(entry.value());
    }
    if (json.contains("portability")) {
      for (const auto& entry : object_member(json, "portability").items()) {
        trials.portability[config(entry.key())] = {count_member(entry.value(), "other_sizes"),
                                                   count_member(entry.value(), "local_bytes")};
      }
    }
    return trials;
  }

  [[nodiscard]] std::string config(std::string_view id) const {
    const auto known = configs_.find(id);
    if (known == configs_.end()) throw Error("configuration '{}' is not under 'configs'", excerpt(id));
    return std::string(known->second);
  }

  void read_times(const BulkValue& bulk, const char* key, Standing standing, Trials& trials) const {
    const BulkValue* times = bulk.find(key);
    if (times == nullptr) return;
    if (!times->is_object()) throw Error("'{}' is not an object", key);
    for (const BulkValue::Member entry : times->members()) {
      const double time = entry.value.is_number() ? entry.value.number() : -1;
      if (time < 0 || (time == 0 && !trials.scores)) {
        throw Error("{}.{} is {}, not a time above 0", key, excerpt(entry.key),
                    excerpt(json_text(entry.value.converted())));
      }
      trials.add(config(entry.key), {standing, time, {}});
    }
  }

  std::unordered_map<std::string_view, std::string_view> configs_;
  std::map<std::string, TuningRun> runs_;
};

}  // namespace

Capabilities capabilities_from(const Json& json) {
  Capabilities capabilities{count_member(json, "compute_units"),
                            count_member(json, "max_group_size"),
                            count_member(json, "local_bytes"),
                            count_member(json, "max_buffer_bytes"),
                            {}};
  if (capabilities.compute_units < 1 || capabilities.compute_units > kMaxComputeUnits)
    throw Error("'compute_units' is outside the range from 1 to {}", kMaxComputeUnits);
  for_each_element(json, "features", [&](const Json& feature) { capabilities.features.insert(plain_text(feature)); });
  capabilities.simd_width = optional_count(json, "simd_width");
  capabilities.vector_bytes = optional_count(json, "vector_bytes");
  capabilities.max_image_texels = optional_count(json, "max_image_texels");
  capabilities.has_local_memory = optional_count(json, "emulated_local_memory") == 0;
  capabilities.clock_mhz = optional_count(json, "clock_mhz");
  Speeds speeds;
  for (const auto& [key, speed] : kSpeedNames) speeds.*speed = optional_count(json, key);
  if (speeds != Speeds()) capabilities.speeds = speeds;
  return capabilities;
}

Identity stored_identity(const BulkValue& bulk) { return identity_from(bulk.find("device")->converted()); }

Results results_from(const BulkValue& bulk) {
  const Json json = bulk.converted({"configs", "problems"});
  if (optional_text(json, "format") != kResultsFormat)
    throw Error("not a Hone result file: 'format' is not {}", kResultsFormat);
  const int64_t schema = count_member(json, "schema");
  if (schema < 1 || schema > kResultsSchema) {
    throw Error("has schema {}, and this Hone reads schemas 1 to {}. Use a newer Hone", schema, kResultsSchema);
  }
  Results results;
  results.subject = {text_member(json, "family"), count_member(json, "family_version"),
                     parse_precision(text_member(json, "precision")),
                     located("device", [&] { return normalized(identity_from(member(json, "device"))); })};
  if (results.subject.family != slug(results.subject.family)) {
    throw Error("'family' is '{}', but may hold only a-z, 0-9, _ and -", excerpt(results.subject.family));
  }
  results.origin = {text_member(json, "origin")};
  if (results.origin.name != slug(results.origin.name))
    throw Error("'origin' is '{}', not hone, spec, foreign or a library's name", excerpt(results.origin.name));
  for_each_element(json, "drivers", [&](const Json& driver) { results.drivers.insert(plain_text(driver)); });
  if (json.contains(spellings_key(results.origin))) {
    for_each_element(json, spellings_key(results.origin),
                     [&](const Json& spelling) { results.spellings.insert(identity_from(spelling)); });
  }
  if (json.contains("capabilities"))
    results.capabilities =
        located("capabilities", [&] { return capabilities_from(object_member(json, "capabilities")); });
  for (const char* key : {"configs", "problems"}) static_cast<void>(object_member(json, key));
  const TrialsReader reader(*bulk.find("configs"),
                            json.contains("runs") ? object_member(json, "runs") : Json::object());
  for (const BulkValue::Member problem : bulk.find("problems")->members()) {
    const std::string_view text = problem.key;
    located(formatted("problem '{}'", excerpt(text, 200)),
            [&] { results.problems[Settings::parse(text).text()].merge(reader.read(problem.value)); });
  }
  std::erase_if(results.problems, [](const auto& problem) { return problem.second.outcomes.empty(); });
  if (schema < 3 || json.contains("max_kernels")) complete_runs(results, optional_count(json, "max_kernels"));
  return results;
}

Json capabilities_json(const Capabilities& capabilities) {
  Json json = {{"compute_units", capabilities.compute_units},
               {"max_group_size", capabilities.max_group_size},
               {"local_bytes", capabilities.local_bytes},
               {"max_buffer_bytes", capabilities.max_buffer_bytes},
               {"features", capabilities.features}};
  const auto add_unless_zero = [&](const char* key, int64_t value) {
    if (value != 0) json[key] = value;
  };
  add_unless_zero("simd_width", capabilities.simd_width);
  add_unless_zero("vector_bytes", capabilities.vector_bytes);
  add_unless_zero("max_image_texels", capabilities.max_image_texels);
  add_unless_zero("emulated_local_memory", capabilities.has_local_memory ? 0 : 1);
  add_unless_zero("clock_mhz", capabilities.clock_mhz);
  for (const auto& [key, speed] : kSpeedNames) add_unless_zero(key, capabilities.speeds.value_or(Speeds()).*speed);
  return json;
}

}  // namespace hone
