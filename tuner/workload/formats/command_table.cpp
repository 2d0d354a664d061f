#include "tuner/workload/formats/command_table.hpp"

#include "core/input/csv.hpp"
#include "tuner/workload/formats/call_lines.hpp"

namespace hone::workload {

bool CommandTableReader::take_header(std::string_view line) {
  constexpr size_t kMaxHeaderBytes = 200;
  if (line.size() > kMaxHeaderBytes || (!contains(line, "ommand") && !contains(line, "OMMAND"))) return false;
  for (const char separator : kCsvSeparators) {
    CsvRow keys = csv_cells(line, separator);
    std::ranges::transform(keys, keys.begin(), plain_key);
    const auto column = [&](std::string_view key) -> size_t { return std::ranges::find(keys, key) - keys.begin(); };
    if (std::max(column("command"), column("calls")) == keys.size()) continue;
    layout_ = {separator, column("command"), column("calls")};
    return true;
  }
  return false;
}

bool CommandTableReader::read(std::string_view line) {
  if (take_header(line)) return true;
  if (!layout_) return false;
  const CsvRow cells = csv_cells(line, layout_->separator);
  if (cells.size() <= std::max(layout_->command, layout_->calls)) return false;
  std::optional<Record> record = logged_call(cells[layout_->command]);
  if (!record) return false;
  const auto calls = parse_integer(cells[layout_->calls]);
  if (!calls) throw Error("calls is '{}', not a whole number", excerpt(cells[layout_->calls]));
  record->repeat(*calls);
  findings_.add(*record);
  return true;
}

}  // namespace hone::workload
