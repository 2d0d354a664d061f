#include "tuner/workload/formats/call_lines.hpp"

#include "core/error.hpp"

namespace hone::workload {

std::optional<Record> hone_log_call(const CallLine& line) {
  if (line.words.size() < 3 || line.words[0] != "hone" || !contains(line.words[2], "=")) return std::nullopt;
  Record record;
  record.set("function", line.words[1]);
  for (const std::string_view word : line.words.subspan(2)) {
    const size_t equals = word.find('=');
    if (equals == std::string_view::npos) throw Error("'{}' is not NAME=VALUE", excerpt(word));
    record.set(word.substr(0, equals), word.substr(equals + 1));
  }
  return record;
}

std::optional<Record> logged_call(std::string_view line) {
  const std::vector<std::string_view> words = split(line);
  const auto count = words.size() < 2 ? std::nullopt : parse_integer(words[0]);
  const CallLine call{count ? line.substr(words[1].data() - line.data()) : line,
                      std::span(words).subspan(count ? 1 : 0)};
  if (call.text.starts_with('#')) throw Skipped{"commented out"};
  using Reader = std::optional<Record> (*)(const CallLine&);
  for (const Reader reader : {hone_log_call, blas_bench_call, rocfft_bench_call, miopen_driver_call, blaslt_trace_call,
                              tunable_op_call, Reader{profile_call}}) {
    std::optional<Record> record = reader(call);
    if (!record) continue;
    record->repeat(count.value_or(1));
    return record;
  }
  return std::nullopt;
}

}  // namespace hone::workload
