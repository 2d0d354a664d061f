#include "workload/bench_lines.hpp"

#include <algorithm>
#include <span>

#include "core/error.hpp"

namespace hone::workload {
namespace {

using Words = std::span<const std::string_view>;

bool is_flag(std::string_view word) { return word.size() > 1 && word[0] == '-' && (word[1] > '9' || word[1] == '-'); }

bool ends_command(char c) { return c == '#' || c == '>' || c == '|' || c == ';' || c == '&'; }

// New flags keep appearing, so whether one has a value is told from the word after it.
Record command(Words words, Record::Dialect dialect) {
  Record record(dialect);
  for (size_t i = 0; i < words.size() && !ends_command(words[i].front()); ++i) {
    if (!is_flag(words[i])) continue;
    if (words[i] == "--grouped_gemm") throw Skipped{"grouped GEMM"};
    if (const size_t equals = words[i].find('='); equals != std::string_view::npos) {
      record.set(words[i].substr(0, equals), words[i].substr(equals + 1));
    } else if (i + 1 < words.size() && !is_flag(words[i + 1])) {
      record.set(words[i], trim(words[i + 1], "\"';"));
    }
  }
  return record;
}

Record hone_record(Words words) {
  Record record;
  record.set("function", words[0]);
  for (const std::string_view word : words.subspan(1)) {
    const size_t equals = word.find('=');
    if (equals == std::string_view::npos) throw Error("'", excerpt(word), "' is not NAME=VALUE");
    record.set(word.substr(0, equals), word.substr(equals + 1));
  }
  return record;
}

// A flat YAML flow mapping. A YAML library would take a minute over a million of them.
Record profile_record(std::string_view mapping) {
  Record record(Record::Dialect::profile);
  for (const std::string_view item : split(mapping.substr(0, mapping.find('}')), "{,")) {
    const size_t colon = item.find(':');
    if (colon != std::string_view::npos)
      record.set(trim(item.substr(0, colon), " \t\"'"), trim(item.substr(colon + 1), " \t\"'"));
  }
  return record;
}

std::optional<Record> call_in(std::string_view line, Words words) {
  if (words.size() > 2 && words[0] == "hone" && contains(words[2], "=")) return hone_record(words.subspan(1));
  const auto program = std::ranges::find_if(
      words, [](std::string_view word) { return word.ends_with("-bench") || word.ends_with("-bench.exe"); });
  if (program != words.end() && contains(*program, "blas") && std::any_of(program, words.end(), is_flag)) {
    return command({program + 1, words.end()},
                   contains(*program, "hipblaslt") ? Record::Dialect::hipblaslt : Record::Dialect::rocblas);
  }
  const size_t brace = line.find('{');
  if (brace != std::string_view::npos && contains(line, "function")) return profile_record(line.substr(brace));
  return std::nullopt;
}

}  // namespace

std::optional<Record> logged_call(std::string_view line) {
  const std::vector<std::string_view> words = split(line);
  const auto count = words.empty() ? std::nullopt : parse_integer(words[0]);
  const Words rest = Words(words).subspan(count ? 1 : 0);
  if (!rest.empty() && rest[0].starts_with('#')) throw Skipped{"commented out"};
  std::optional<Record> record = call_in(line, rest);
  if (record && count) {
    if (*count < 0 || *count > int64_t{1} << 53U)
      throw Error("the count ", *count, " is outside the range from 0 to 2^53");
    record->repeat(*count);
  }
  return record;
}

}  // namespace hone::workload
