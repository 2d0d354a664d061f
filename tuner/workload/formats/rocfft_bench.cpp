// Command lines of rocfft-bench, which rocFFT also writes as a log.
#include "core/error.hpp"
#include "tuner/workload/formats/call_lines.hpp"

namespace hone::workload {
namespace {

// In the order of their numbers.
constexpr std::array<std::string_view, 4> kTransformTypes = {"complex_forward", "complex_inverse", "real_forward",
                                                             "real_inverse"};

void set_transform_type(Record& record, std::string_view text) {
  const int64_t type = parse_integer(text).value_or(std::ranges::find(kTransformTypes, text) - kTransformTypes.begin());
  if (type < 0 || type >= std::ssize(kTransformTypes))
    throw Error("the transform type is '{}', not 0 to 3 or one of {}", excerpt(text), join(kTransformTypes, ", "));
  record.set("direction", type % 2 == 0 ? "forward" : "backward");
  record.set("real", type < 2 ? "false" : "true");
}

void set_option(Record& record, std::string_view flag, const std::vector<std::string_view>& values) {
  const std::string key = plain_key(flag);
  const std::string_view first = values.empty() ? "" : values.front();
  if (key == "o" || key == "notinplace") {
    record.set("inplace", "false");
  } else if (key == "double") {
    record.set("precision", "double");
  } else if (key == "t" || key == "transformtype") {
    set_transform_type(record, first);
  } else if (key == "itype" || key == "otype") {
    if (first == "1" || first == "4" || contains(first, "planar")) throw Skipped{"a planar layout, which Hone lacks"};
  } else if (key == "token") {
    throw Skipped{"a transform given as a token"};
  } else if (values.empty()) {
    record.ignore(flag);
  } else if (key == "length" || key == "istride" || key == "ostride") {
    record.set(key, join(values, ","));
  } else if (!((key == "idist" || key == "odist") && first == "0")) {
    // -N counts the benchmark's trials. The second offset is that of a planar layout.
    record.set(key == "b" ? "batch" : flag == "-N" ? "--ntrial" : flag, first);
  }
}

}  // namespace

std::optional<Record> rocfft_bench_call(const CallLine& line) {
  const auto program = std::ranges::find_if(
      line.words, [](std::string_view word) { return contains(word, "fft-bench") || contains(word, "fft-rider"); });
  if (program == line.words.end()) return std::nullopt;
  const auto options = bench_options({program + 1, line.words.end()});
  if (options.empty()) return std::nullopt;
  Record record(Record::Dialect::profile);
  for (const std::string_view setting :
       {"function=fft_batched", "precision=single", "inplace=true", "direction=forward", "real=false"})
    record.set(setting.substr(0, setting.find('=')), setting.substr(setting.find('=') + 1));
  for (const auto& [flag, values] : options) set_option(record, flag, values);
  return record;
}

}  // namespace hone::workload
