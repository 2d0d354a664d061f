#pragma once

#include "cli/tables.hpp"
#include "tuner/measure/reference_check.hpp"

namespace hone::cli {

struct BenchResult {
  workload::Item item;
  /// This database's, then the baseline's if there is one.
  std::vector<double> microseconds;
  /// The same for each of many queued calls.
  std::vector<double> queued_microseconds;
  std::vector<std::string> kernels;
  std::optional<tuner::Verdict> verdict;
  /// Why it could not run, or what was wrong.
  std::string failure;
  bool skipped = false;
};

/// Prints each result as it comes.
class BenchPrinter {
 public:
  struct Style {
    bool hipblas, verifies, compares;
  };
  BenchPrinter(std::span<const workload::Item> items, Style style) : columns_(items), style_(style) {}
  void print(const BenchResult& result);

 private:
  void print_own(const BenchResult& result);

  ProblemColumns columns_;
  Style style_;
  bool header_printed_ = false;
};

/// The speed-up over the baseline, weighted by calls and as a geometric mean.
std::string comparison_text(std::span<const BenchResult> results);

inline constexpr std::string_view kJunitMark = "name=\"hone bench on ";
std::string junit_xml(std::span<const BenchResult> results, const Identity& device);

}  // namespace hone::cli
