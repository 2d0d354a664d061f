#include "tuner/workload/formats/rocfft_list.hpp"

namespace hone::workload {
namespace {

constexpr std::string_view kBetween = ",; \t\"";
constexpr std::string_view kBatchWord = "nbatch";

bool has_batch_setting(std::string_view text) {
  const std::string lowered = lower(text);
  return contains(lowered, formatted("{}=", kBatchWord)) || contains(lowered, formatted("{} =", kBatchWord));
}

}  // namespace

TransformListReader::TransformListReader(Findings& findings, std::string_view head)
    : findings_(findings),
      is_certain_(names_list("length", std::span(findings.context.family, 1)) || has_batch_setting(head)) {}

bool TransformListReader::read(std::string_view line) {
  line = line.substr(0, line.find('#'));
  const size_t word = std::min(lower(line).find(kBatchWord), line.size());
  const std::string_view lengths = line.substr(0, line.substr(0, word).find_last_not_of(kBetween) + 1);
  const bool has_batch = word < line.size();
  const bool only_numbers = lengths.find_first_not_of(formatted("{}0123456789.", kBetween)) == std::string_view::npos;
  if (lengths.empty() || !(only_numbers || contains(line.substr(word), "="))) return false;
  is_certain_ = is_certain_ || has_batch;
  if (!is_certain_) throw Skipped{"of bare numbers, which need a header, or --family fft if they are lengths"};

  // Passing over an empty cell would change the rank.
  const auto separators = std::ranges::count_if(lengths, [](char c) { return c == ',' || c == ';'; });
  if (separators >= std::ssize(split(lengths, kBetween))) throw Error("a length is missing in '{}'", excerpt(lengths));
  Record record;
  record.set("length", lengths);
  if (has_batch) {
    const std::string_view batch = trim(line.substr(word + kBatchWord.size()), formatted("{}=", kBetween));
    if (batch.empty()) throw Error("nbatch has no value");
    record.set("batch", batch);
  }
  findings_.add(record);
  return true;
}

}  // namespace hone::workload
