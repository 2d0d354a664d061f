// Command lines of rocblas-bench, hipblas-bench and hipblaslt-bench, which their libraries also write as logs.
#include "core/error.hpp"
#include "tuner/workload/formats/call_lines.hpp"

namespace hone::workload {
namespace {

bool is_flag(std::string_view word) { return word.size() > 1 && word[0] == '-' && (word[1] > '9' || word[1] == '-'); }

bool ends_command(std::string_view word) { return word.find_first_of("#>|;&") == 0 || word.starts_with("2>"); }

bool names_benchmark(std::string_view word) {
  word = trim(word, "\"'");
  return (word.ends_with("-bench") || word.ends_with("-bench.exe")) && contains(word, "blas");
}

}  // namespace

std::vector<std::pair<std::string_view, std::vector<std::string_view>>> bench_options(
    std::span<const std::string_view> words) {
  std::vector<std::pair<std::string_view, std::vector<std::string_view>>> options;
  for (const std::string_view word : words) {
    if (ends_command(word)) break;
    const std::string_view bare = trim(word, "\"';");
    if (const size_t equals = bare.find('='); is_flag(bare) && equals != std::string_view::npos) {
      options.push_back({bare.substr(0, equals), {bare.substr(equals + 1)}});
    } else if (is_flag(bare) || (bare.starts_with('$') && (options.empty() || !options.back().second.empty()))) {
      // A variable whose value is not known may hold further options.
      options.push_back({bare, {}});
    } else if (!options.empty()) {
      options.back().second.push_back(bare);
    }
    if (word.ends_with(';')) break;
  }
  return options;
}

std::optional<Record> blas_bench_call(const CallLine& line) {
  auto program = std::ranges::find_if(line.words, names_benchmark);
  // A script may get the benchmark's path from outside.
  const auto is_function = [](std::string_view word) { return word == "-f" || word == "--function"; };
  if (program == line.words.end() && trim(line.text, "\"").starts_with('$') && line.words.size() > 3 &&
      is_function(line.words[1]))
    program = line.words.begin();
  if (std::none_of(program, line.words.end(), is_flag)) return std::nullopt;

  Record record(contains(*program, "hipblaslt") ? Record::Dialect::hipblaslt : Record::Dialect::rocblas);
  // New flags keep appearing, so whether one has a value is told from the word after it.
  for (const auto& [flag, values] : bench_options({program + 1, line.words.end()})) {
    if (flag == "--yaml") throw Skipped{"runs a YAML file, which has to be named itself"};
    if (values.empty() && (flag == "-m" || flag == "-n" || flag == "-k" || is_function(flag)))
      throw Error("{} has no value", flag);
    if (values.empty()) {
      record.ignore(flag);
    } else {
      record.set(flag, values.front());
    }
  }
  return record;
}

}  // namespace hone::workload
