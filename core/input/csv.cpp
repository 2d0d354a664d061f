#include "core/input/csv.hpp"

#include "core/text.hpp"

namespace hone {
namespace {

// Takes the cell that `line` begins with, up to its separator. A quote that neither is doubled nor ends the cell is
// text.
std::string take_cell(std::string_view& line, char separator) {
  const std::string_view blanks = separator == '\t' ? " " : " \t";
  const auto without_blanks = [&](std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(blanks), text.size()));
  };
  line = without_blanks(line);
  std::string cell;
  bool is_quoted = line.starts_with('"');
  for (line.remove_prefix(is_quoted ? 1 : 0); !line.empty() && (is_quoted || line.front() != separator);
       line.remove_prefix(1)) {
    if (is_quoted && line.front() == '"') {
      const std::string_view after = without_blanks(line.substr(1));
      is_quoted = !after.empty() && after.front() != separator;
      if (!is_quoted) continue;
      if (line.starts_with("\"\"")) line.remove_prefix(1);
    }
    cell += line.front();
  }
  return std::string(trim(cell));
}

std::string quoted_cell(std::string_view cell) {
  std::string text = "\"";
  for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
  return text + '"';
}

}  // namespace

CsvRow csv_cells(std::string_view line, char separator) {
  if (trim(line, separator == '\t' ? " \r\n" : kBlanks).empty()) return {};
  CsvRow cells = {take_cell(line, separator)};
  while (!line.empty()) {
    line.remove_prefix(1);
    cells.push_back(take_cell(line, separator));
  }
  return cells;
}

std::string csv_line(const CsvRow& cells) {
  CsvRow written = cells;
  for (std::string& cell : written) {
    if (cell.find_first_of("=+-@\t") == 0 && !parse_number(cell)) cell.insert(0, "'");
    if (cell.find_first_of(",\"\r\n") != std::string::npos) cell = quoted_cell(cell);
  }
  return join(written, ",") + '\n';
}

}  // namespace hone
