// T4, the format for results that Kernel Tuner and KTT share.
#include "codegen/emit.hpp"
#include "core/json.hpp"

namespace hone::codegen {
namespace {

std::string_view invalidity_of(const Outcome& outcome) {
  if (outcome.has_time()) return "correct";
  if (outcome.standing == Standing::wrong) return "correctness";
  if (outcome.cause() == "invalid") return "constraints";
  return outcome.cause() == "compile" || outcome.cause() == "timeout" ? outcome.cause() : "runtime";
}

Json t4_result(const Config& config, const Outcome& outcome, bool names_kernel) {
  Json configuration = Json::object();
  if (names_kernel) configuration["kernel"] = config.kernel;
  for (const auto& [name, value] : config.parameters.entries()) configuration[name] = typed_json(value);
  Json result = {{"configuration", configuration},       {"times", Json::object()},
                 {"invalidity", invalidity_of(outcome)}, {"correctness", outcome.has_time() ? 1 : 0},
                 {"measurements", Json::array()},        {"objectives", {"time"}}};
  if (!outcome.has_time()) return result;
  const double milliseconds = to_significant_digits(outcome.microseconds / 1000, 12);
  result["times"]["runtimes"] = {milliseconds};
  result["measurements"].push_back({{"name", "time"}, {"value", milliseconds}, {"unit", "ms"}});
  return result;
}

}  // namespace

Output t4_files(const Database& database) {
  Output output{.mark = "\"timeunit\": \"milliseconds\""};
  for (const auto& [subject, results] : database.results()) {
    for (const auto& [problem, trials] : results.problems) {
      Json list = Json::array();
      for (const auto& [config, outcome] : trials.outcomes) {
        // Scores, and winners that were only named, are no times.
        if (!trials.scores && outcome.standing != Standing::recorded)
          list.push_back(t4_result(Config::parse(config), outcome, results.origin == Origin::own()));
      }
      if (list.empty()) continue;
      const Json metadata = {{"timeunit", "milliseconds"},
                             {"kernel_name", subject.family},
                             {"precision", name(subject.precision)},
                             {"device_name", label(subject.device)},
                             {"problem", problem}};
      // A slug may be cut short, so the hash keeps problems apart.
      const Path file =
          Store({}).path_of(subject).replace_extension() /
          formatted("{}-{}.json", problem.empty() ? "results" : slug(problem), hex(stable_hash(problem) << 32U, 8));
      output.files[file] =
          json_text({{"schema_version", "1.0.0"}, {"metadata", metadata}, {"results", list}}, 1) + '\n';
    }
  }
  return output;
}

}  // namespace hone::codegen
