#pragma once

#include <span>

#include "core/input/csv.hpp"
#include "tuner/workload/workload.hpp"

namespace hone::cli {

void print_csv(const CsvRow& row);

/// Pads each column to its widest cell. The letters of `alignment` are l or r.
std::string aligned_table(const std::vector<CsvRow>& rows, std::string_view alignment);

/// With about this many significant digits and no exponent; empty if it is not finite.
std::string figure(double value, int digits = 4);

/// The columns that describe problems: their family and type, and every field that one of them has.
class ProblemColumns {
 public:
  explicit ProblemColumns(std::span<const workload::Item> items);
  [[nodiscard]] CsvRow header() const;
  [[nodiscard]] CsvRow cells(const workload::Item& item) const;

 private:
  std::vector<std::string> fields_;
};

/// What `hone problems` prints.
std::string problems_csv(std::span<const workload::Item> items);

}  // namespace hone::cli
