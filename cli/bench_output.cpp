#include "cli/bench_output.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "database/report/markup.hpp"

namespace hone::cli {
namespace {

double gflops(const BenchResult& result) {
  return 1e-3 * result.item.routine().flops(result.item.problem) / result.microseconds.front();
}
double gbps(const BenchResult& result) {
  return 1e-3 * result.item.routine().bytes(result.item.problem) / result.microseconds.front();
}

// A header line and a value line for each problem, both ending in an empty field.
void print_hipblas(const BenchResult& result) {
  const workload::Item& item = result.item;
  const bool complex = is_complex(item.problem.precision);
  const auto scalar = [&](Number value) {
    return complex ? formatted("'({:g}:{:g})'", value.real(), value.imag()) : formatted("{:g}", value.real());
  };
  const auto field = [&](std::string_view name) {
    const auto index = item.routine().find_field(name);
    return index ? item.routine().value_text(item.problem, *index) : "";
  };
  const std::string type = complex ? formatted("f{}_c", item.type().substr(1)) : item.type() + "_r";
  std::vector<std::pair<std::string_view, std::string>> arguments = {{"a_type", type},
                                                                     {"transA", field("transa")},
                                                                     {"transB", field("transb")},
                                                                     {"M", field("m")},
                                                                     {"N", field("n")},
                                                                     {"K", field("k")},
                                                                     {"alpha", scalar(item.scalars.alpha)},
                                                                     {"lda", field("lda")},
                                                                     {"ldb", field("ldb")},
                                                                     {"beta", scalar(item.scalars.beta)},
                                                                     {"ldc", field("ldc")}};
  arguments.insert(arguments.end(), {{"incx", field("incx")}, {"incy", field("incy")}});
  if (!field("batch").empty() && field("batch") != "1")
    arguments.insert(arguments.end(), {{"stride_scale", "1"}, {"batch_count", field("batch")}});
  std::string names;
  std::string values;
  for (const auto& [name, value] : arguments) {
    names += value.empty() ? "" : formatted("{},", name);
    values += value.empty() ? "" : value + ',';
  }
  names += "hipblas-Gflops,hipblas-GB/s,hipblas-us,";
  for (const double value : {gflops(result), gbps(result), result.microseconds.front()})
    values += formatted("{:g}", value) + ", ";
  if (result.verdict) {
    names += "norm_error_host_ptr,norm_error_device_ptr,";
    // Scalars are always on the host; -1 stands for "not available".
    values += formatted("{:g}", result.verdict->error) + ", -1, ";
  }
  std::puts(formatted("{}\n{}", names, values).c_str());
}

}  // namespace

void BenchPrinter::print(const BenchResult& result) {
  if (result.microseconds.empty()) return;
  if (style_.hipblas) {
    print_hipblas(result);
  } else {
    print_own(result);
  }
}

void BenchPrinter::print_own(const BenchResult& result) {
  CsvRow names = columns_.header();
  CsvRow cells = columns_.cells(result.item);
  const auto add = [&](std::string name, std::string cell) {
    names.push_back(std::move(name));
    cells.push_back(std::move(cell));
  };
  add("us", figure(result.microseconds.front(), 5));
  add("gflops", gflops(result) > 0 ? figure(gflops(result), 5) : "");
  add("gbps", figure(gbps(result), 5));
  add("kernel", result.kernels.front());
  if (style_.verifies) add("error", formatted("{:.2e}", result.verdict.value_or(tuner::Verdict{}).error));
  if (style_.compares) {
    const bool has_baseline = result.microseconds.size() > 1;
    add("baseline_us", has_baseline ? figure(result.microseconds.back(), 5) : "");
    add("speedup", has_baseline ? figure(result.microseconds.back() / result.microseconds.front()) : "");
    add("baseline_kernel", has_baseline ? result.kernels.back() : "");
  }
  const std::vector<double>& queued = result.queued_microseconds;
  add("queued_us", figure(queued.front(), 5));
  if (style_.compares) add("queued_speedup", queued.size() > 1 ? figure(queued.back() / queued.front()) : "");
  if (!std::exchange(header_printed_, true)) print_csv(names);
  print_csv(cells);
}

std::string comparison_text(std::span<const BenchResult> results) {
  double before = 0;
  double after = 0;
  double log_sum = 0;
  double count = 0;
  for (const BenchResult& result : results) {
    if (result.microseconds.size() < 2) continue;
    before += static_cast<double>(result.item.calls) * result.microseconds.back();
    after += static_cast<double>(result.item.calls) * result.microseconds.front();
    log_sum += std::log(result.microseconds.back() / result.microseconds.front());
    ++count;
  }
  if (count == 0) return "the baseline has none of these routines in this precision";
  return formatted(
      "all calls take {} ms, and {} ms with the baseline: {:.2f}x as fast weighted by calls, {:.2f}x as a geometric "
      "mean",
      figure(after / 1000), figure(before / 1000), before / after, std::exp(log_sum / count));
}

std::string junit_xml(std::span<const BenchResult> results, const Identity& device) {
  const auto failures = std::ranges::count_if(
      results, [](const BenchResult& result) { return !result.skipped && !result.failure.empty(); });
  report::Element suites{"testsuites"};
  const report::Node suite = add(&suites, "testsuite", {},
                                 {{"name", "hone bench on " + label(device)},
                                  {"tests", formatted("{}", results.size())},
                                  {"failures", formatted("{}", failures)},
                                  {"skipped", formatted("{}", std::ranges::count_if(results, &BenchResult::skipped))}});
  for (const BenchResult& result : results) {
    const report::Node test =
        add(suite, "testcase", {},
            {{"classname", formatted("{}.{}", result.item.family->name, result.item.type())},
             {"name", result.item.tag()},
             {"time", figure(result.microseconds.empty() ? 0 : 1e-6 * result.microseconds.front())}});
    if (!result.failure.empty()) add(test, result.skipped ? "skipped" : "failure", {}, {{"message", result.failure}});
    if (!result.kernels.empty()) add(test, "system-out", result.kernels.front());
  }
  return formatted("<?xml version=\"1.0\"?>\n{}\n", suites.markup());
}

}  // namespace hone::cli
