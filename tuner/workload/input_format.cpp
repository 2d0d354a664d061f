#include "tuner/workload/input_format.hpp"

#include <algorithm>

#include "tuner/workload/formats/call_lines.hpp"
#include "tuner/workload/formats/rocfft_list.hpp"
#include "tuner/workload/formats/table.hpp"
#include "tuner/workload/formats/tensile.hpp"

namespace hone::workload {
namespace {

// A call that gives no problem is one too.
bool is_call(std::string_view line) {
  try {
    return logged_call(line).has_value();
  } catch (const Error&) {
    return true;
  } catch (const Skipped&) {
    return true;
  }
}

}  // namespace

InputFormat format_of(std::string_view head, const Context& context) {
  for (const std::string_view untrimmed : split(head, "\r\n")) {
    const std::string_view line = trim(untrimmed);
    if (line.starts_with('#')) continue;
    if (is_call(line)) return InputFormat::log;
    if (lists_tensile_sizes(line)) return InputFormat::yaml;
    if (lists_lengths_and_batch(line)) return InputFormat::rocfft;
    if (is_whole_header(untrimmed, context)) return InputFormat::table;
  }
  return names_list("length", std::span(context.family, 1)) ? InputFormat::rocfft : InputFormat::table;
}

bool looks_like_yaml(std::string_view head) {
  const auto lines = split(head.substr(0, head.find_last_of("\r\n")), "\r\n");
  return std::ranges::any_of(lines, [](std::string_view line) {
    line = trim(line, "- \t");
    const auto has = [&](std::string_view key) { return contains(line, key); };
    return !line.starts_with('#') &&
           (has("BenchmarkProblems") || has("ProblemSizes") || has("Exact:") || has("Range:") ||
            ((has("function:") || has("function\":")) && !(has("{") && has("}"))));
  });
}

}  // namespace hone::workload
