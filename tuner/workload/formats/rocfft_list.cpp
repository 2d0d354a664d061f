#include "tuner/workload/formats/rocfft_list.hpp"

namespace hone::workload {
namespace {

constexpr std::string_view kBetween = ",; \t\"";
constexpr std::string_view kBatchWord = "nbatch";

struct TransformLine {
  explicit TransformLine(std::string_view line) {
    line = line.substr(0, line.find('#'));
    const size_t word = std::min(lower(line).find(kBatchWord), line.size());
    lengths = line.substr(0, line.substr(0, word).find_last_not_of(kBetween) + 1);
    batch = line.substr(word);
  }

  /// The batch begins with its word, and may be empty.
  std::string_view lengths, batch;
};

}  // namespace

bool lists_lengths(std::string_view line) {
  const std::string_view lengths = TransformLine(line).lengths;
  return !lengths.empty() && lengths.find_first_not_of(formatted("{}0123456789.", kBetween)) == std::string_view::npos;
}

bool lists_lengths_and_batch(std::string_view line) {
  return !TransformLine(line).batch.empty() && lists_lengths(line);
}

bool read_transform(std::string_view line, Findings& findings) {
  const auto [lengths, setting] = TransformLine(line);
  if (lengths.empty() || !(lists_lengths(line) || contains(setting, "="))) return false;

  // Passing over an empty cell would change the rank.
  const auto separators = std::ranges::count_if(lengths, [](char c) { return c == ',' || c == ';'; });
  if (separators >= std::ssize(split(lengths, kBetween))) throw Error("a length is missing in '{}'", excerpt(lengths));
  Record record;
  record.set("length", lengths);
  if (!setting.empty()) {
    const std::string_view batch = trim(setting.substr(kBatchWord.size()), formatted("{}=", kBetween));
    if (batch.empty()) throw Error("nbatch has no value");
    record.set("batch", batch);
  }
  findings.add(record);
  return true;
}

}  // namespace hone::workload
