#include "workload/table_reader.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "workload/record.hpp"

namespace hone::workload {
namespace {

bool has_digit(std::string_view text) { return text.find_first_of("0123456789") != std::string_view::npos; }

}  // namespace

bool TableReader::take_header(std::string_view line, const Context& context) {
  const std::vector<std::string> axes = context.family->routine->axes();
  for (const char separator : kCsvSeparators) {
    if (line.find(separator) == std::string_view::npos && axes.size() > 1) continue;
    CsvRow names = csv_cells(line, separator);
    std::ranges::transform(names, names.begin(), plain_key);
    const auto named =
        std::ranges::count_if(axes, [&](const std::string& axis) { return std::ranges::count(names, axis) > 0; });
    const auto has = [&](std::string_view name) { return std::ranges::count(names, name) > 0; };
    if (named < std::min<int64_t>(2, std::ssize(axes)) && !has("function") && !has("length") && !has("nx")) continue;
    for (const std::string& axis : axes) {
      if (std::ranges::count(names, axis) > 1) throw UsageError("the header has two columns for ", axis);
    }
    if (std::ranges::count(names, "length") > 1) throw UsageError("the header has two columns for length");
    header_ = std::move(names);
    separator_ = separator;
    return true;
  }
  return false;
}

bool TableReader::read(std::string_view line, Workload& workload, const Context& context) {
  const CsvRow cells = header_.empty() ? CsvRow() : csv_cells(line, separator_);
  const bool has_number =
      std::ranges::any_of(cells, [](const std::string& cell) { return parse_number(cell).has_value(); });
  if (!has_number && take_header(line, context)) return true;
  if (!cells.empty() && std::ranges::all_of(cells, &std::string::empty)) return true;
  // Banners and notes between tables have few separators.
  if (header_.empty() || !has_digit(line) || (!has_number && 2 * cells.size() <= header_.size())) return false;

  const auto last = std::find_if(cells.rbegin(), cells.rend(), [](const std::string& cell) { return !cell.empty(); });
  if (const auto used = static_cast<size_t>(cells.rend() - last); used > header_.size()) {
    throw Error("has ", used, " cells under a header of ", header_.size());
  }
  // A benchmark's output has that benchmark's conventions.
  const bool from_benchmark = std::ranges::any_of(
      header_, [](const std::string& name) { return name.ends_with("blasgflops") || name.ends_with("blasltgflops"); });
  Record record(from_benchmark ? Record::Dialect::profile : Record::Dialect::plain);
  for (size_t i = 0; i < std::min(cells.size(), header_.size()); ++i) record.set(header_[i], cells[i]);
  record.add_to(workload, context);
  return true;
}

}  // namespace hone::workload
