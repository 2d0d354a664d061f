// The profile logs of rocBLAS and hipBLASLt, and lists of calls for their benchmarks' --yaml.
#include "core/error.hpp"
#include "tuner/workload/formats/call_lines.hpp"

namespace hone::workload {

std::optional<Record> profile_call(const YamlNode& mapping) {
  if (mapping.find("rocblas_function") == nullptr && mapping.find("function") == nullptr) return std::nullopt;
  Record record(Record::Dialect::profile);
  for (const auto& [key, value] : mapping.entries()) {
    if (value->kind != YamlNode::Kind::scalar) throw Skipped{formatted("has several values for {}", excerpt(key, 30))};
    record.set(key, value->text);
  }
  return record;
}

std::optional<Record> profile_call(const CallLine& line) {
  // Other output may share the line.
  const size_t open = line.text.find('{');
  const size_t function = line.text.find("function", open);
  if (function == std::string_view::npos || !contains(line.text.substr(function, 12), ":")) return std::nullopt;
  const size_t close = line.text.rfind('}');
  if (close == std::string_view::npos || close < open) throw Error("the braces are not closed");
  try {
    return profile_call(*Yaml(line.text.substr(open, close - open + 1)).documents().children.at(0));
  } catch (const Error&) {
    throw Error("'{}' is not a valid YAML mapping", excerpt(line.text));
  }
}

}  // namespace hone::workload
