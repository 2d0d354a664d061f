#include "database/import/ktt.hpp"

namespace hone {
namespace {

std::string_view ktt_cause(std::string_view status) {
  if (status == "ValidationFailed") return kWrongAnswer;
  if (status == "CompilationFailed") return "compile";
  return status == "DeviceLimitsExceeded" ? "invalid" : "launch";
}

}  // namespace

void add_ktt_result(Importer& importer, const KttMetadata& metadata, const Config& config, std::string_view status,
                    double duration) {
  if (config.kernel.empty() || status.empty()) throw Error("KernelName or Status is missing");
  Results& results = importer.foreign(config.kernel, metadata.device);
  if (!metadata.platform.empty()) results.drivers.insert(metadata.platform);
  Trials& trials = results.problems[importer.hints().problem.text()];
  if (status == "Ok") {
    importer.add_time(trials, config, duration * metadata.microseconds_per_unit);
  } else {
    trials.add(config.text(), Outcome::failed(ktt_cause(status), status));
  }
}

void read_ktt_json(const Json& json, Importer& importer) {
  const Json& head = object_member(json, "Metadata");
  const KttMetadata metadata{optional_text(head, "Device"), optional_text(head, "Platform"),
                             microseconds_per(text_member(head, "TimeUnit"))};
  importer.add_timestamp(optional_text(head, "Timestamp"));
  for_each_element(json, "Results", [&](const Json& result) {
    Config config{text_member(result, "KernelName"), {}};
    for_each_element(result, "Configuration", [&](const Json& pair) {
      config.parameters.set(text_member(pair, "Name"), plain_text(member(pair, "Value")));
    });
    const std::string& status = text_member(result, "Status");
    add_ktt_result(importer, metadata, config, status, status == "Ok" ? number_member(result, "TotalDuration") : 0);
  });
}

}  // namespace hone
