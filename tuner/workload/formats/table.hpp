#pragma once

#include "core/input/csv.hpp"
#include "tuner/workload/findings.hpp"

namespace hone::workload {

/// Whether the line has all the columns that a problem needs, or one that tells its family.
bool is_whole_header(std::string_view line, const Context& context);

/// Reads tables with named columns. A header may come anywhere and may repeat, as in hipblas-bench's output.
class TableReader {
 public:
  using HeaderTest = bool (*)(const CsvRow& keys, const Context& context);

  explicit TableReader(Findings& findings) : findings_(findings) {}

  /// Reads only a line that fits under the last header, and has a size where that has one.
  bool read_row(std::string_view line);
  /// False if the line is neither a header nor a row under one.
  bool read(std::string_view line);
  /// A line that begins with #, which may yet be a header such as "#,m,n,k" or a row such as "#1 qkv,64,64,64".
  void read_comment(std::string_view line);

 private:
  struct Column {
    std::string spelling, key;
    bool is_size;
  };

  bool take_header(std::string_view line, HeaderTest accepts);
  bool read_cells(std::string_view line, const CsvRow& cells);
  [[nodiscard]] size_t whole_sizes(const CsvRow& cells) const;
  [[nodiscard]] bool is_prose(const CsvRow& cells) const;

  Findings& findings_;
  std::vector<Column> header_;
  char separator_ = ',';
};

}  // namespace hone::workload
