#include "tuner/workload/formats/table.hpp"

namespace hone::workload {
namespace {

constexpr std::array<std::string_view, 9> kSummaryWords = {"total",   "totals", "subtotal", "grand total", "sum",
                                                           "average", "avg",    "mean",     "geomean"};
constexpr std::array<std::string_view, 4> kShortBatchKeys = {"b", "bs", "bsz", "nbatches"};

bool has_digit(std::string_view text) { return text.find_first_of("0123456789") != std::string_view::npos; }

bool is_number(const std::string& cell) { return parse_number(cell).has_value(); }

bool is_spreadsheet_error(const std::string& cell) {
  constexpr std::array<std::string_view, 9> kErrors = {"#REF!", "#N/A",   "#VALUE!", "#DIV/0!", "#NAME?",
                                                       "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"};
  return std::ranges::count(kErrors, cell) > 0;
}

size_t count_columns(const CsvRow& keys, const Field& field) {
  return std::ranges::count_if(keys, [&](const std::string& key) { return names_field(key, field); });
}

// So many of a family's own names are no accident.
bool names_all_of(const CsvRow& keys, const Family& family) {
  size_t required = 0;
  for (size_t field = 0; field < family.routine->fields().size(); ++field) {
    if (!family.routine->requires_field(field)) continue;
    if (count_columns(keys, family.routine->fields()[field]) == 0) return false;
    ++required;
  }
  return required > 3;
}

size_t named_sizes(const CsvRow& keys, const Routine& routine) {
  return std::ranges::count_if(routine.fields(), [&](const Field& field) {
    return field.kind == Field::Kind::size && count_columns(keys, field) > 0;
  });
}

// Enough to take a line of a table for a header, and to say what it lacks.
bool names_some_sizes(const CsvRow& keys, const Context& context) {
  const Routine& routine = *context.family->routine;
  const auto sizes = static_cast<size_t>(std::ranges::count(routine.fields(), Field::Kind::size, &Field::kind));
  return named_sizes(keys, routine) >= std::min<size_t>(context.family->is_from_spec() ? 1 : 2, sizes);
}

bool names_needed_sizes(const CsvRow& keys, const Context& context) {
  const Routine& routine = *context.family->routine;
  for (size_t field = 0; field < routine.fields().size(); ++field) {
    const Field& size = routine.fields()[field];
    if (size.kind == Field::Kind::size && routine.requires_field(field) && count_columns(keys, size) == 0) return false;
  }
  return true;
}

// Whether the keys name the routine, or have sizes that only one family has.
bool tells_family(const CsvRow& keys, const Context& context) {
  return std::ranges::any_of(context.families, [&](const Family& family) { return names_all_of(keys, family); }) ||
         std::ranges::any_of(keys, [&](const std::string& key) {
           const auto starts_list = [&](const Family& family) {
             const auto field = family.routine->find_field(key);
             return field && !family.routine->fields()[*field].list.empty() && family.routine->requires_field(*field);
           };
           return key == "function" || names_list(key, context.families, true) ||
                  std::ranges::any_of(context.families, starts_list);
         });
}

bool heads_table(const CsvRow& keys, const Context& context) {
  return names_some_sizes(keys, context) || tells_family(keys, context);
}

bool heads_table_among_other_lines(const CsvRow& keys, const Context& context) {
  return (names_some_sizes(keys, context) && names_needed_sizes(keys, context)) || tells_family(keys, context);
}

bool heads_table_in_comment(const CsvRow& keys, const Context& context) {
  return names_needed_sizes(keys, context) && heads_table(keys, context);
}

struct HeaderLine {
  char separator;
  CsvRow names, keys;
};

std::optional<HeaderLine> header_in(std::string_view line, const Context& context, TableReader::HeaderTest accepts) {
  const bool takes_one_column =
      std::ranges::count(context.family->routine->fields(), Field::Kind::size, &Field::kind) == 1 ||
      context.family->is_from_spec();
  for (const char separator : kCsvSeparators) {
    if (line.find(separator) == std::string_view::npos && !takes_one_column) continue;
    CsvRow names = csv_cells(line, separator);
    // hipblaslt-bench numbers its solutions, as in "[0]:transA".
    if (!names.empty() && names[0].starts_with('[') && contains(names[0], "]:"))
      names[0].erase(0, names[0].find("]:") + 2);
    CsvRow keys = names;
    std::ranges::transform(keys, keys.begin(), plain_key);
    if (accepts(keys, context)) return HeaderLine{separator, std::move(names), std::move(keys)};
  }
  return std::nullopt;
}

size_t used_cells(const CsvRow& cells) {
  return static_cast<size_t>(cells.rend() -
                             std::find_if_not(cells.rbegin(), cells.rend(), std::mem_fn(&std::string::empty)));
}

// A column such as "layout" may hold both transposes, as in "NT".
bool set_transposes(Record& record, std::string_view key, const std::string& cell) {
  if ((key != "trans" && key != "transpose" && key != "transposes" && key != "layout") || cell.size() != 2 ||
      cell.find_first_not_of("NTCntc") != std::string::npos)
    return false;
  record.set("transa", cell.substr(0, 1));
  record.set("transb", cell.substr(1));
  return true;
}

}  // namespace

bool is_whole_header(std::string_view line, const Context& context) {
  return header_in(line, context, heads_table_among_other_lines).has_value();
}

bool TableReader::take_header(std::string_view line, HeaderTest accepts) {
  const Context& context = findings_.context;
  std::optional<HeaderLine> found = header_in(line, context, accepts);
  if (!found) return false;
  CsvRow& names = found->names;
  CsvRow& keys = found->keys;
  const auto fields = context.family->routine->fields();

  // Beside a column A, a B is a matrix.
  const auto batch = context.family->routine->find_field(Field::Role::batch);
  const auto short_batch = std::ranges::find_first_of(keys, kShortBatchKeys);
  if (batch && short_batch != keys.end() && count_columns(keys, fields[*batch]) == 0 &&
      std::ranges::count(keys, "a") == 0)
    names[short_batch - keys.begin()] = *short_batch = fields[*batch].name;
  header_.clear();
  for (size_t i = 0; i < keys.size(); ++i) {
    const auto size = std::ranges::find_if(
        fields, [&](const Field& field) { return field.kind == Field::Kind::size && names_field(keys[i], field); });
    const bool is_list = names_list(keys[i], context.families, true);
    if ((size != fields.end() && count_columns(keys, *size) > 1) || (is_list && std::ranges::count(keys, keys[i]) > 1))
      throw Error("the header has two columns for {}", is_list ? keys[i] : size->name);
    header_.push_back({names[i], keys[i], size != fields.end() || is_list});
  }
  separator_ = found->separator;
  return true;
}

size_t TableReader::whole_sizes(const CsvRow& cells) const {
  size_t count = 0;
  for (size_t i = 0; i < std::min(cells.size(), header_.size()); ++i)
    count += header_[i].is_size && parse_integer(cells[i]) ? 1 : 0;
  return count;
}

bool TableReader::read_row(std::string_view line) {
  if (header_.empty()) return false;
  const CsvRow cells = csv_cells(line, separator_);
  return used_cells(cells) <= header_.size() && whole_sizes(cells) > 0 && read_cells(line, cells);
}

// Banners and notes between tables have few separators, or words where the sizes belong.
bool TableReader::is_prose(const CsvRow& cells) const {
  if (std::ranges::none_of(cells, is_number) && 2 * cells.size() <= header_.size()) return true;
  if (used_cells(cells) <= header_.size() && whole_sizes(cells) >= 2) return false;
  bool has_size = false;
  for (size_t i = 0; i < std::min(cells.size(), header_.size()); ++i) {
    if (!header_[i].is_size) continue;
    const auto is_word = [](std::string_view word) { return word.size() > 1 && !has_digit(word); };
    const auto words = split(cells[i]);
    if (words.size() > 1 && std::ranges::any_of(words, is_word)) return true;
    has_size = has_size || has_digit(cells[i]);
  }
  return !has_size && std::ranges::none_of(cells, is_number);
}

bool TableReader::read(std::string_view line) {
  const CsvRow cells = header_.empty() ? CsvRow() : csv_cells(line, separator_);
  const HeaderTest accepts = findings_.format == InputFormat::table ? heads_table : heads_table_among_other_lines;
  if (std::ranges::none_of(cells, is_number) && take_header(line, accepts)) return true;
  return !header_.empty() && read_cells(line, cells);
}

bool TableReader::read_cells(std::string_view line, const CsvRow& cells) {
  const auto first = std::ranges::find_if_not(cells, &std::string::empty);
  if (first == cells.end()) return true;
  if (std::ranges::count(kSummaryWords, lower(trim(*first, ": "))) > 0) throw Skipped{"a total"};
  for (size_t i = 0; i < std::min(cells.size(), header_.size()); ++i) {
    if (header_[i].is_size && is_spreadsheet_error(cells[i]))
      throw Error("{} is '{}', not a whole number from 0 up", header_[i].spelling, cells[i]);
  }
  if (!has_digit(line) || is_prose(cells)) return false;
  if (const size_t used = used_cells(cells); used > header_.size())
    throw Error("has {} cells under a header of {}", used, header_.size());

  // A benchmark's output has that benchmark's conventions.
  const bool from_benchmark = std::ranges::any_of(header_, [](const Column& column) {
    return column.key.ends_with("blasgflops") || column.key.ends_with("blasltgflops");
  });
  Record record(from_benchmark ? Record::Dialect::profile : Record::Dialect::plain);
  for (size_t i = 0; i < std::min(cells.size(), header_.size()); ++i) {
    const Column& column = header_[i];
    const bool holds_precision =
        column.key == "type" && !is_number(cells[i]) && cells[i].size() > 1 && find_precision(type_name(cells[i]));
    if (!set_transposes(record, column.key, cells[i]))
      record.set(holds_precision ? "dtype" : column.spelling, cells[i]);
  }
  findings_.add(record);
  return true;
}

void TableReader::read_comment(std::string_view line) {
  const CsvRow cells = header_.empty() ? CsvRow() : csv_cells(line, separator_);
  if (std::ranges::none_of(cells, is_number) && std::ranges::none_of(cells, is_spreadsheet_error)) {
    // Under a header, it takes a column named # to begin another table.
    const bool names_column = line.size() > 1 && std::ranges::count(kCsvSeparators, line[1]) > 0;
    if (names_column || header_.empty()) take_header(names_column ? line : line.substr(1), heads_table_in_comment);
  } else if (cells.size() == header_.size()) {
    const bool is_row =
        is_spreadsheet_error(cells.front()) || (!header_.front().is_size && has_digit(line.substr(1, 1)));
    if (!is_row) throw Skipped{"commented out"};
    read(line);
  }
}

}  // namespace hone::workload
