#pragma once

#include <deque>

#include "core/family.hpp"
#include "library/call_tally.hpp"
#include "runtime/opencl/launcher.hpp"

namespace hone {

/// All that is worked out once for a problem.
struct KnownProblem {
  /// The next call chooses a schedule again.
  void drop_schedule() {
    schedule.reset();
    has_run = is_warm = false;
  }

  const Family* family = nullptr;
  /// As calls give it, and with every field set.
  Problem asked, problem;
  std::vector<Operand> operands;
  bool has_work = false;
  std::string log_line;
  /// May be null.
  CallTally::Count* count = nullptr;
  std::string config;
  std::optional<ReadySchedule> schedule;
  /// Whether the driver has accepted all launches of the schedule.
  bool has_run = false;
  /// Whether its kernels have been rehearsed.
  bool is_warm = false;
};

/// The problems that a queue has met. Every call looks here, and std::unordered_map is slower at that.
class KnownProblems {
 public:
  /// Null if it is new.
  [[nodiscard]] KnownProblem* find(const Family& family, const Problem& asked) const;
  /// The result stays where it is until clear().
  KnownProblem& add(KnownProblem known);
  void clear() { *this = {}; }

  [[nodiscard]] const std::deque<KnownProblem>& all() const { return problems_; }

 private:
  /// The slot that holds the problem, or else the empty one that would.
  [[nodiscard]] size_t slot_of(const Family& family, const Problem& asked) const;

  std::deque<KnownProblem> problems_;
  /// A hash table with linear probing. Its size is a power of two, and at most a quarter is filled.
  std::vector<KnownProblem*> slots_ = std::vector<KnownProblem*>(64);
};

}  // namespace hone
