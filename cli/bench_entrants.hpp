#pragma once

#include <memory>

#include "cli/bench_output.hpp"
#include "cli/spec_options.hpp"
#include "tuner/measure/timing.hpp"

namespace hone::cli {

/// What `hone bench` times: the database's choice, and the baseline's if there is one.
class Entrants {
 public:
  explicit Entrants(const Arguments& arguments) : warm_ups_(arguments.integer("cold_iters", 2, 0, 1'000'000)) {}
  virtual ~Entrants() = default;

  [[nodiscard]] virtual const Device& device() const = 0;
  /// They are warm. Fills in the result's kernels, and its verdict if asked to.
  virtual std::vector<tuner::Timed> calls_for(BenchResult& result, bool verifies) = 0;

 protected:
  /// A call that takes seconds is warm after one.
  void warm_up(const tuner::Timed& call) const {
    for (int64_t i = 0; i < warm_ups_ && call(1) < 1e6; ++i) continue;
  }

 private:
  int64_t warm_ups_;
};

std::unique_ptr<Entrants> library_entrants(const Arguments& arguments);
/// `first` is the first of the problems.
std::unique_ptr<Entrants> spec_entrants(const Arguments& arguments, const spec::SpecTarget& target,
                                        const Problem& first);

}  // namespace hone::cli
