#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace hone {

using CsvRow = std::vector<std::string>;

/// What spreadsheets put between cells.
inline constexpr std::array<char, 3> kCsvSeparators = {',', ';', '\t'};

/// The cells of one line, without quotes and surrounding blanks.
CsvRow csv_cells(std::string_view line, char separator);

/// One line, quoted where needed. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_line(const CsvRow& cells);

}  // namespace hone
