#include <algorithm>
#include <pugixml.hpp>

#include "database/import/ktt.hpp"

namespace hone {
namespace {

int64_t line_at(std::string_view text, ptrdiff_t offset) {
  return std::ranges::count(text.substr(0, static_cast<size_t>(std::max<ptrdiff_t>(offset, 0))), '\n') + 1;
}

}  // namespace

void read_ktt_xml(std::string_view text, Importer& importer) {
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size()); !parsed) {
    throw Error("line {}: not valid XML: {}", line_at(text, parsed.offset), parsed.description());
  }
  const pugi::xml_node root = document.child("TuningData");
  const pugi::xml_node head = root.child("Metadata");
  if (!head) throw Error("has no TuningData element with Metadata, as KTT writes it");
  const KttMetadata metadata{head.attribute("Device").value(), head.attribute("Platform").value(),
                             microseconds_per(head.attribute("TimeUnit").value())};
  importer.add_timestamp(head.attribute("Timestamp").value());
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
      throw Error("line {}: {}", line_at(text, result.offset_debug()), failure.what());
    }
  }
}

}  // namespace hone
