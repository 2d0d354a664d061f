#include "tuner/search/replay.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <set>

#include "core/error.hpp"
#include "core/input/csv.hpp"
#include "core/input/text_file.hpp"
#include "core/platform/parallel.hpp"
#include "tuner/search/strategy.hpp"

namespace hone::tuner {
namespace {

constexpr size_t kMaxLandscapeParameters = 100;

struct LandscapeTable {
  CsvRow names;
  size_t time_column = 0;
  char separator = ',';
  std::vector<CsvRow> rows;
  std::vector<std::optional<double>> times;

  void take_header(std::string_view line) {
    for (const char candidate : kCsvSeparators) {
      CsvRow cells = csv_cells(line, candidate);
      while (!cells.empty() && cells.back().empty()) cells.pop_back();
      const auto time = std::ranges::find(cells, "time_ms", lower);
      if (time == cells.end() || cells.size() < 2) continue;
      if (cells.size() > kMaxLandscapeParameters)
        throw Error("more columns than the limit of {}", kMaxLandscapeParameters);
      time_column = static_cast<size_t>(time - cells.begin());
      names = std::move(cells);
      separator = candidate;
      return;
    }
  }

  void take_row(std::string_view line) {
    CsvRow cells = csv_cells(line, separator);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (cells.empty() || cells == names) return;
    if (cells.size() > names.size() || cells.size() + 1 < names.size())
      throw Error("has {} under a header of {}", counted(cells.size(), "cell"), names.size());
    cells.resize(names.size());
    std::string time = cells[time_column];
    // Where semicolons separate cells, a comma is the decimal mark.
    if (separator == ';') std::ranges::replace(time, ',', '.');
    if (!time.empty() && parse_number(time).value_or(0) <= 0)
      throw Error("time_ms is '{}', not a number above 0; leave it empty for a failure", excerpt(cells[time_column]));
    times.push_back(parse_number(time));
    rows.push_back(std::move(cells));
  }
};

// Whole numbers keep their values; any other column is numbered in order.
Parameter column_parameter(const LandscapeTable& table, size_t column, std::vector<Point>& points) {
  using Key = std::pair<double, std::string>;
  const auto key_of = [&](const CsvRow& row) {
    const auto number = parse_number(row[column]);
    return Key{number.value_or(0), number ? "" : row[column]};
  };
  std::map<Key, uint16_t> indices;
  for (const CsvRow& row : table.rows) indices.emplace(key_of(row), 0);
  if (indices.size() > Space::kMaxValues)
    throw Error("column {} has more values than the limit of {}", excerpt(table.names[column]), Space::kMaxValues);
  Parameter parameter{table.names[column], {}};
  for (auto& [key, index] : indices) {
    index = static_cast<uint16_t>(parameter.values.size());
    const bool whole = key.second.empty() && key.first == std::floor(key.first) && std::abs(key.first) < 0x1p53;
    parameter.values.push_back(whole ? static_cast<int64_t>(key.first) : index);
  }
  for (size_t row = 0; row < points.size(); ++row) points[row].push_back(indices.at(key_of(table.rows[row])));
  return parameter;
}

LandscapeTable read_table(const Path& path) {
  TextFile file(path);
  LandscapeTable table;
  while (const auto line = file.next_line()) {
    located(formatted("line {}", file.line_number()), [&] {
      if (table.names.empty()) {
        table.take_header(*line);
      } else {
        table.take_row(*line);
      }
    });
  }
  if (table.names.empty()) throw Error("has no header with parameters and a time_ms column");
  return table;
}

Landscape landscape_of(const LandscapeTable& table) {
  Landscape landscape;
  std::vector<Point> points(table.rows.size());
  for (size_t column = 0; column < table.names.size(); ++column) {
    if (column != table.time_column) landscape.parameters.push_back(column_parameter(table, column, points));
  }
  for (size_t row = 0; row < points.size(); ++row) {
    std::optional<double>& time = landscape.times[points[row]];
    if (table.times[row].value_or(HUGE_VAL) < time.value_or(HUGE_VAL)) time = table.times[row];
  }
  if (landscape.optimum() == HUGE_VAL) throw Error("has no row with a time");
  return landscape;
}

}  // namespace

Landscape Landscape::read(const Path& file) {
  return located(file.string(), [&] { return landscape_of(read_table(file)); });
}

Landscape Landscape::of(std::span<const Sample> samples) {
  std::set<std::string> names;
  for (const Sample& sample : samples) {
    for (const auto& entry : sample.parameters.entries()) names.insert(entry.first);
  }
  if (names.size() > kMaxLandscapeParameters)
    throw Error("more parameters than the limit of {}", kMaxLandscapeParameters);
  LandscapeTable table{{names.begin(), names.end()}, names.size()};
  for (const Sample& sample : samples) {
    CsvRow& row = table.rows.emplace_back();
    for (const std::string& name : names)
      row.push_back(sample.parameters.find(name) != nullptr ? *sample.parameters.find(name) : "");
    table.times.push_back(sample.milliseconds);
  }
  return landscape_of(table);
}

double Landscape::optimum() const {
  double best = HUGE_VAL;
  for (const auto& entry : times) best = std::min(best, entry.second.value_or(HUGE_VAL));
  return best;
}

Replay replay(const Landscape& landscape, const ReplayOptions& options) {
  using Clock = std::chrono::steady_clock;
  const Space space(landscape.parameters, [&](const Point& point) { return landscape.times.contains(point); });
  const double optimum = landscape.optimum();
  Replay result{std::vector<double>(options.seeds), 0};
  std::vector<double> thinking(options.seeds);
  parallel_for(options.seeds, [&](size_t seed) {
    const Clock::time_point start = Clock::now();
    const auto strategy = make_strategy(options.strategy, space, seed + 1);
    size_t trials = 0;
    while (trials < options.evaluations) {
      const std::vector<Point> batch = strategy->ask(std::min(options.batch, options.evaluations - trials));
      if (batch.empty()) break;
      for (const Point& point : batch) {
        const std::optional<double>& time = landscape.times.at(point);
        strategy->tell(point, time);
        if (time) result.fractions[seed] = std::max(result.fractions[seed], optimum / *time);
      }
      trials += batch.size();
    }
    thinking[seed] = std::chrono::duration<double, std::milli>(Clock::now() - start).count() /
                     static_cast<double>(std::max<size_t>(trials, 1));
  });
  result.thinking_ms_per_trial = std::reduce(thinking.begin(), thinking.end()) / static_cast<double>(options.seeds);
  return result;
}

}  // namespace hone::tuner
