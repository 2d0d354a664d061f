#include "workload/transforms.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace hone::workload {

bool lists_axes(std::string_view key) { return key == "length" || key == "istride" || key == "ostride"; }

std::vector<std::pair<std::string, std::string_view>> axis_values(std::string_view key, std::string_view value) {
  constexpr std::string_view kNames = "xyz";
  const std::vector<std::string_view> numbers = split(value, "[](),;xX \t\"");
  if (numbers.empty() || numbers.size() > kNames.size())
    throw Error(key, " is '", excerpt(value), "', not a list of 1 to 3 numbers");
  std::vector<std::pair<std::string, std::string_view>> values;
  values.reserve(numbers.size());
  for (size_t axis = 0; axis < numbers.size(); ++axis)
    values.emplace_back(concat(key == "length" ? "n" : key, kNames[axis]), numbers[numbers.size() - 1 - axis]);
  return values;
}

std::optional<Record> listed_transform(std::string_view line) {
  constexpr std::string_view kBetween = ",; \t\"";
  constexpr std::string_view kBatchWord = "nbatch";
  line = line.substr(0, line.find('#'));
  const size_t word = std::min(lower(line).find(kBatchWord), line.size());
  const std::string_view lengths = line.substr(0, line.substr(0, word).find_last_not_of(kBetween) + 1);
  const bool has_batch = word < line.size();
  const bool only_numbers = lengths.find_first_not_of(concat(kBetween, "0123456789.")) == std::string_view::npos;
  if (lengths.empty() || !(only_numbers || contains(line.substr(word), "="))) return std::nullopt;
  // Passing over an empty cell would change the rank.
  const auto separators = std::ranges::count_if(lengths, [](char c) { return c == ',' || c == ';'; });
  if (separators >= std::ssize(split(lengths, kBetween)))
    throw Error("a length is missing in '", excerpt(lengths), "'");
  Record record;
  record.set("length", lengths);
  if (has_batch) {
    const std::string_view batch = trim(line.substr(word + kBatchWord.size()), concat(kBetween, '='));
    if (batch.empty()) throw Error("nbatch has no value");
    record.set("batch", batch);
  }
  return record;
}

}  // namespace hone::workload
