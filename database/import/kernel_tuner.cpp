// Kernel Tuner's cache files, and the T4 format that it and other tuners write.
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
    problem.set(concat("size", axis++), plain_text(extent));
  return problem;
}

const Json& t4_time(const Json& result) {
  const Json objectives = result.value("objectives", Json::array());
  const Json* named_by_objective = nullptr;
  for (const Json& measurement : list_member(result, "measurements")) {
    // An objective may be a rate such as GFLOP/s, so a measurement called time comes first.
    if (text_member(measurement, "name") == "time") return measurement;
    if (!objectives.empty() && measurement["name"] == objectives.front()) named_by_objective = &measurement;
  }
  if (named_by_objective == nullptr) throw Error("has no measurement of time");
  return *named_by_objective;
}

}  // namespace

void read_kernel_tuner_cache(const Json& json, Importer& importer) {
  Results& results = importer.foreign(optional_text(json, "kernel_name"), optional_text(json, "device_name"));
  Trials& trials = results.problems[cache_problem(json, importer.hints().problem).text()];
  const Json& keys = list_member(json, "tune_params_keys");
  for (const auto& entry : object_member(json, "cache").items()) {
    located(concat("cache entry '", excerpt(entry.key()), "'"), [&] {
      const Json& record = entry.value();
      Config config{results.subject.family, {}};
      for (const Json& key : keys) config.parameters.set(plain_text(key), plain_text(member(record, plain_text(key))));
      std::string error = optional_text(record, "__error__");
      if (error.empty() && member(record, "time").is_string()) error = optional_text(record, "time");
      if (error.empty() && number_member(record, "time") < kFailureTime) {
        importer.add_time(trials, config, 1e3 * number_member(record, "time"));
      } else {
        trials.add(config.text(), Outcome::failed(cache_cause(error), error));
      }
    });
  }
}

void read_t4(const Json& json, Importer& importer) {
  Results& results = importer.foreign("", "");
  Trials& trials = results.problems[importer.hints().problem.text()];
  const std::string file_unit = optional_text(json.value("metadata", Json::object()), "timeunit");
  for_each_element(json, "results", [&](const Json& result) {
    Config config{results.subject.family, {}};
    for (const auto& entry : object_member(result, "configuration").items())
      config.parameters.set(entry.key(), plain_text(entry.value()));
    const std::string& invalidity = text_member(result, "invalidity");
    if (invalidity != "correct" || optional_text(result, "correctness") == "0") {
      return trials.add(config.text(), Outcome::failed(t4_cause(invalidity), invalidity));
    }
    const Json& time = t4_time(result);
    if (member(time, "value").is_string())
      return trials.add(config.text(), Outcome::failed("launch", optional_text(time, "value")));
    std::string unit = optional_text(time, "unit");
    if (unit.empty()) unit = file_unit.empty() ? "ms" : file_unit;
    importer.add_time(trials, config, number_member(time, "value") * microseconds_per(unit));
  });
}

}  // namespace hone
