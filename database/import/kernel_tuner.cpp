// Kernel Tuner's cache files, and the T4 format that it and other tuners write.

#include <algorithm>

#include "database/import/importer.hpp"

namespace hone {
namespace {

// Published caches mark a failure with a time of this many milliseconds or more.
constexpr double kFailureTime = 1e10;

std::string_view cache_cause(std::string_view error) {
  if (contains(error, "Compilation")) return "compile";
  return contains(error, "Invalid") ? "invalid" : "launch";
}

std::string_view t4_cause(std::string_view invalidity) {
  if (invalidity == "correctness" || invalidity == "correct") return kWrongAnswer;
  if (invalidity == "constraints") return "invalid";
  return invalidity == "compile" || invalidity == "timeout" ? invalidity : "launch";
}

Settings cache_problem(const Json& json, const Settings& hint) {
  if (!json.contains("problem_size") || json["problem_size"].is_null()) return hint;
  const Json& size = json["problem_size"];
  Settings problem;
  size_t axis = 0;
  for (const Json& extent : size.is_array() ? size : Json::array({size}))
    problem.set(formatted("size{}", axis++), plain_text(extent));
  return problem;
}

// What Kernel Tuner adds to a configuration's record.
constexpr std::array<std::string_view, 10> kResultKeys = {
    "time",          "times",          "compile_time", "verification_time", "benchmark_time",
    "strategy_time", "framework_time", "timestamp",    "__error__",         "error"};

bool is_result_key(std::string_view key) { return std::ranges::count(kResultKeys, key) > 0; }

// Ranking by time is ranking by a rate, such as GFLOP/s, but not by energy or a score.
void require_time_as_objective(std::string_view objective, std::string_view unit = {}) {
  const std::string name = lower(objective);
  const auto is_rate = [](const std::string& word) { return word.ends_with("/s") || word.ends_with("flops"); };
  if (name.empty() || contains(name, "time") || contains(name, "duration") || is_time_unit(unit) || is_rate(name) ||
      is_rate(lower(unit)))
    return;
  throw Error("was tuned for '{}', and Hone ranks only by time, which might pick the worst", excerpt(objective));
}

// A failure stands under "__error__", or in the place of the time or of whichever objective was tuned.
std::string error_of(const Json& record) {
  std::string error = optional_text(record, "__error__");
  for (const auto& entry : record.items()) {
    if (!error.empty() || !entry.value().is_string()) continue;
    const std::string text = plain_text(entry.value());
    if (entry.key() == "time") error = text.empty() ? "it has no time" : text;
    if (text.ends_with("FailedConfig") || text == "InvalidConfig" || text == "ErrorConfig") error = text;
  }
  return error;
}

void add_record(const Json& record, const Json& keys, const Results& results, Trials& trials, Importer& importer) {
  Config config{results.subject.family, {}};
  for (const Json& key : keys) config.parameters.set(plain_text(key), plain_text(member(record, plain_text(key))));
  importer.add_timestamp(optional_text(record, "timestamp"));
  const std::string error = error_of(record);
  if (error.empty() && !member(record, "time").is_null() && number_member(record, "time") < kFailureTime) {
    importer.add_time(trials, config, 1e3 * number_member(record, "time"));
  } else {
    trials.add(config.text(), Outcome::failed(cache_cause(error), error));
  }
}

// What an observer measures comes as a list and as its mean, such as "temperatures" and "temperature", or alone.
bool is_observed(std::string_view key, const std::set<std::string_view>& lists) {
  constexpr std::string_view kObserved =
      "temperature core_freq mem_freq gr_voltage nvml_power nvml_energy power_readings ps_power ps_energy num_regs";
  return lists.contains(key) || lists.contains(formatted("{}s", key)) || std::ranges::count(split(kObserved), key) > 0;
}

// A record has its parameters first, then what observers measured and its times, then the user's metrics. Where the
// keys were sorted, a metric is told by not being a whole number.
Json parameter_names(const BulkValue& list) {
  std::vector<std::string_view> keys;
  std::set<std::string_view> fractional;
  std::set<std::string_view> lists;
  for (const BulkValue& record : list.elements()) {
    const bool is_first = keys.empty();
    for (const auto [key, value] : record.members()) {
      if (is_first) keys.push_back(key);
      if (value.is_array()) lists.insert(key);
      if (value.number() != std::floor(value.number())) fractional.insert(key);
    }
  }
  const auto is_result = [&](std::string_view key) { return is_result_key(key) || is_observed(key, lists); };
  const auto results = std::ranges::find_if(keys, is_result);
  if (!std::ranges::is_sorted(keys) && results != keys.begin()) return std::vector(keys.begin(), results);
  std::erase_if(keys, [&](std::string_view key) { return is_result(key) || fractional.contains(key); });
  return keys;
}

void check_t4_objective(const Json& result) {
  const Json objectives = result.value("objectives", Json::array());
  if (!objectives.is_array() || objectives.empty()) return;
  std::string unit;
  for (const Json& measurement : list_member(result, "measurements")) {
    if (member(measurement, "name") == objectives.front()) unit = optional_text(measurement, "unit");
  }
  require_time_as_objective(plain_text(objectives.front()), unit);
}

// An objective may be a rate or a score, of which more is better, so only what says that it is a time counts.
Json t4_time(const Json& result) {
  const Json objectives = result.value("objectives", Json::array());
  Json time;
  for (const Json& measurement : list_member(result, "measurements")) {
    const std::string name = lower(text_member(measurement, "name"));
    if (name == "time") return measurement;
    const bool is_objective = std::count(objectives.begin(), objectives.end(), measurement["name"]) > 0;
    const std::string unit = optional_text(measurement, "unit");
    if (is_objective && time.is_null() &&
        (unit.empty() ? contains(name, "time") || contains(name, "duration") : is_time_unit(unit)))
      time = measurement;
  }
  if (!time.is_null()) return time;
  const Json times = result.value("times", Json::object());
  if (times.contains("runtimes") && !list_member(times, "runtimes").empty()) {
    double sum = 0;
    for (const Json& runtime : times["runtimes"]) sum += number_member({{"runtimes", runtime}}, "runtimes");
    return {{"value", sum / static_cast<double>(times["runtimes"].size())}};
  }
  throw Error("has no measurement of time, only of {}", excerpt(json_text(objectives)));
}

}  // namespace

void read_kernel_tuner_cache(const Json& json, Importer& importer) {
  require_time_as_objective(optional_text(json, "objective"));
  Results& results = importer.foreign(optional_text(json, "kernel_name"), optional_text(json, "device_name"));
  Trials& trials = results.problems[cache_problem(json, importer.hints().problem).text()];
  const Json& keys = list_member(json, "tune_params_keys");
  for (const auto& entry : object_member(json, "cache").items()) {
    located(formatted("cache entry '{}'", excerpt(entry.key())),
            [&] { add_record(entry.value(), keys, results, trials, importer); });
  }
}

void read_kernel_tuner_list(const BulkValue& list, Importer& importer) {
  Results& results = importer.foreign("", "");
  Trials& trials = results.problems[importer.hints().problem.text()];
  const Json keys = parameter_names(list);
  if (keys.empty()) throw Error("its records have no parameter");
  size_t index = 0;
  for (const BulkValue& record : list.elements())
    located(formatted("record {}", index++), [&] { add_record(record.converted(), keys, results, trials, importer); });
}

void read_t4(const Json& json, Importer& importer) {
  Results& results = importer.foreign("", "");
  Trials& trials = results.problems[importer.hints().problem.text()];
  const std::string file_unit = optional_text(json.value("metadata", Json::object()), "timeunit");
  for_each_element(json, "results", [&](const Json& result) {
    Config config{results.subject.family, {}};
    for (const auto& entry : object_member(result, "configuration").items())
      config.parameters.set(entry.key(), plain_text(entry.value()));
    importer.add_timestamp(optional_text(result, "timestamp"));
    const std::string& invalidity = text_member(result, "invalidity");
    if (invalidity != "correct" || optional_text(result, "correctness") == "0" ||
        optional_text(result, "correctness") == "false") {
      return trials.add(config.text(), Outcome::failed(t4_cause(invalidity), invalidity));
    }
    const Json time = t4_time(result);
    check_t4_objective(result);
    if (member(time, "value").is_string() || time["value"].is_null())
      return trials.add(config.text(), Outcome::failed("launch", optional_text(time, "value")));
    std::string unit = optional_text(time, "unit");
    if (unit.empty()) unit = file_unit.empty() ? "ms" : file_unit;
    importer.add_time(trials, config, number_member(time, "value") * microseconds_per(unit));
  });
}

}  // namespace hone
