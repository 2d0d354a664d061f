#pragma once

#include "cli/bench_output.hpp"
#include "cli/spec_options.hpp"
#include "tuner/measure/timing.hpp"

namespace hone::cli {

/// What `hone bench --spec` times: the database's choice, and the baseline's if there is one.
class SpecEntrants {
 public:
  SpecEntrants(const Arguments& arguments, const spec::SpecTarget& target);

  /// Fills in the result's kernels, and its verdict if asked to.
  std::vector<tuner::Timed> calls_for(BenchResult& result, bool verifies);

 private:
  const spec::SpecTarget& target_;
  std::unique_ptr<tuner::Backend> backend_;
  std::vector<Selector> selectors_;
};

}  // namespace hone::cli
