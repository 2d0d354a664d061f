// KTT's results, whose JSON and XML hold the same fields.
#include <algorithm>
#include <pugixml.hpp>

#include "database/import/importer.hpp"

namespace hone {
namespace {

struct KttMetadata {
  std::string device, platform;
  double microseconds_per_unit;
};

std::string_view ktt_cause(std::string_view status) {
  if (status == "ValidationFailed") return kWrongAnswer;
  if (status == "CompilationFailed") return "compile";
  return status == "DeviceLimitsExceeded" ? "invalid" : "launch";
}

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

int64_t line_at(std::string_view text, ptrdiff_t offset) {
  return std::ranges::count(text.substr(0, static_cast<size_t>(std::max<ptrdiff_t>(offset, 0))), '\n') + 1;
}

}  // namespace

void read_ktt_json(const Json& json, Importer& importer) {
  const Json& head = object_member(json, "Metadata");
  const KttMetadata metadata{optional_text(head, "Device"), optional_text(head, "Platform"),
                             microseconds_per(text_member(head, "TimeUnit"))};
  for_each_element(json, "Results", [&](const Json& result) {
    Config config{text_member(result, "KernelName"), {}};
    for_each_element(result, "Configuration", [&](const Json& pair) {
      config.parameters.set(text_member(pair, "Name"), plain_text(member(pair, "Value")));
    });
    const std::string& status = text_member(result, "Status");
    add_ktt_result(importer, metadata, config, status, status == "Ok" ? number_member(result, "TotalDuration") : 0);
  });
}

void read_ktt_xml(std::string_view text, Importer& importer) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size()); !parsed) {
    throw Error("line ", line_at(text, parsed.offset), ": not valid XML: ", parsed.description());
  }
  const pugi::xml_node root = document.child("TuningData");
  const pugi::xml_node head = root.child("Metadata");
  if (!head) throw Error("has no TuningData element with Metadata, as KTT writes it");
  const KttMetadata metadata{head.attribute("Device").value(), head.attribute("Platform").value(),
                             microseconds_per(head.attribute("TimeUnit").value())};
  for (const pugi::xml_node result : root.child("Results").children("KernelResult")) {
    try {
      Config config{result.attribute("KernelName").value(), {}};
      for (const pugi::xml_node pair : result.child("Configuration").children("Pair")) {
        config.parameters.set(pair.attribute("Name").value(), pair.attribute("Value").value());
      }
      const std::string_view status = result.attribute("Status").value();
      const auto duration = parse_number(trim(result.attribute("TotalDuration").value()));
      if (status == "Ok" && !duration) throw Error("TotalDuration is not a number");
      add_ktt_result(importer, metadata, config, status, duration.value_or(0));
    } catch (const Error& failure) {
      throw Error("line ", line_at(text, result.offset_debug()), ": ", failure.what());
    }
  }
}

}  // namespace hone
