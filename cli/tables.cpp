#include "cli/tables.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/text.hpp"

namespace hone::cli {

void print_csv(const CsvRow& row) { std::fputs(csv_line(row).c_str(), stdout); }

std::string aligned_table(const std::vector<CsvRow>& rows, std::string_view alignment) {
  std::vector<size_t> widths(alignment.size());
  for (const CsvRow& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths.at(i) = std::max(widths.at(i), row[i].size());
  }
  std::string text;
  for (const CsvRow& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      line += formatted("{:<{}}", alignment[i] == 'r' ? std::string(widths[i] - row[i].size(), ' ') + row[i] : row[i],
                        widths[i] + 2);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string figure(double value, int digits) {
  if (!std::isfinite(value)) return "";
  const int whole_digits = value == 0 ? digits : static_cast<int>(std::floor(std::log10(std::abs(value)))) + 1;
  return formatted("{:.{}f}", value, std::clamp(digits - whole_digits, 0, 12));
}

ProblemColumns::ProblemColumns(std::span<const workload::Item> items) {
  std::set<const Family*> seen;
  for (const workload::Item& item : items) {
    const Problem plain = item.routine().without_options(item.problem);
    if (!seen.insert(item.family).second && plain == item.problem) continue;
    for (size_t i = 0; const Field& field : item.routine().fields()) {
      // Few problems have options, so those get a column only where one is set.
      const bool is_shown = field.kind != Field::Kind::option || plain[i] != item.problem[i];
      if (is_shown && std::ranges::count(fields_, field.name) == 0) fields_.emplace_back(field.name);
      ++i;
    }
  }
}

CsvRow ProblemColumns::header() const {
  CsvRow row = {"family", "precision"};
  row.insert(row.end(), fields_.begin(), fields_.end());
  row.insert(row.end(), {"alpha", "beta", "calls"});
  return row;
}

CsvRow ProblemColumns::cells(const workload::Item& item) const {
  CsvRow row = {std::string(item.family->name), item.type()};
  for (const std::string& name : fields_) {
    const auto field = item.routine().find_field(name);
    row.push_back(field ? item.routine().value_text(item.problem, *field) : "");
  }
  for (const Number scalar : {item.scalars.alpha, item.scalars.beta}) {
    row.push_back(scalar.imag() == 0 ? formatted("{}", scalar.real())
                                     : formatted("({}:{})", scalar.real(), scalar.imag()));
  }
  row.push_back(formatted("{}", item.calls));
  return row;
}

std::string problems_csv(std::span<const workload::Item> items) {
  const ProblemColumns columns(items);
  CsvRow row = columns.header();
  row.insert(row.end(), {"class", "tag"});
  std::string text = csv_line(row);
  for (const workload::Item& item : items) {
    row = columns.cells(item);
    row.insert(row.end(), {std::string(item.routine().size_class(item.problem)), item.list_tag()});
    text += csv_line(row);
  }
  return text;
}

}  // namespace hone::cli
