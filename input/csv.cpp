#include "input/csv.hpp"

#include <csv.h>

#include "core/text.hpp"

namespace hone {

CsvRow csv_cells(std::string_view line, char separator) {
  struct Parser : csv_parser {
    Parser() : csv_parser() { csv_init(this, 0); }
    Parser(const Parser&) = delete;
    ~Parser() { csv_free(this); }
  } parser;
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  const auto add = [](void* text, size_t size, void* row) {
    static_cast<CsvRow*>(row)->emplace_back(trim({static_cast<const char*>(text), size}));
  };
  CsvRow cells;
  csv_parse(&parser, line.data(), line.size(), add, nullptr, &cells);
  csv_fini(&parser, add, nullptr, &cells);
  return cells;
}

std::string csv_line(const CsvRow& cells) {
  CsvRow written = cells;
  for (std::string& cell : written) {
    if (cell.find_first_of("=+-@\t") == 0 && !parse_number(cell)) cell.insert(0, "'");
    if (cell.find_first_of(",\"\r\n") == std::string::npos) continue;
    std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), ' ');
    csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
    cell = std::move(quoted);
  }
  return join(written, ",") + '\n';
}

}  // namespace hone
