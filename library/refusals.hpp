#pragma once

#include <exception>
#include <set>

#include "library/engine.hpp"

namespace hone {

/// What the driver has refused for one problem, and so what is left to try: the other configurations, and then all of
/// them again with smaller work-groups.
class Refusals {
 public:
  /// Gives `known` the first schedule that the driver takes. Throws the last refusal if there is none.
  /// `revise` may change the first choice.
  void choose(const Selector& selector, const Family& family, Device device, Launcher& launcher, KnownProblem& known,
              const std::function<void(Choice&)>& revise);

  /// Call it while handling the failure.
  void add(const std::string& config, const OpenClError& failure);

 private:
  std::set<std::string> configs_;
  int64_t largest_group_ = INT64_MAX;
  std::exception_ptr latest_;
  bool lacks_memory_ = false;
};

/// Whether the failure is about what the caller passed, so that no other kernel would fare better.
inline bool is_callers_fault(const OpenClError& failure) {
  return failure.status() == CL_INVALID_MEM_OBJECT || failure.status() == CL_INVALID_CONTEXT ||
         failure.status() == CL_INVALID_COMMAND_QUEUE;
}

}  // namespace hone
