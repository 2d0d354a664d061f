#pragma once

#include <string_view>

#include "input/csv.hpp"
#include "workload/workload.hpp"

namespace hone::workload {

/// Reads tables with named columns. A header may come anywhere and may repeat, as in hipblas-bench's output.
class TableReader {
 public:
  /// False if the line is neither a header nor a row under one.
  bool read(std::string_view line, Workload& workload, const Context& context);

 private:
  bool take_header(std::string_view line, const Context& context);

  CsvRow header_;
  char separator_ = ',';
};

}  // namespace hone::workload
