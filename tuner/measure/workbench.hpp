#pragma once

#include <map>
#include <optional>

#include "core/device.hpp"
#include "tuner/measure/examiner.hpp"

namespace hone::tuner {

/// Why the device cannot hold the problem, with the sizes; empty if it can.
std::string memory_shortfall(const Device& device, const Routine& routine, const Problem& problem);

/// Test data on the device for problems of any size. All problems share one buffer per operand.
class Workbench {
 public:
  Workbench(const Session& session, int64_t device_bytes) : session_(session), device_bytes_(device_bytes) {}

  /// Valid until the next call.
  Bindings bind(const Routine& routine, const Problem& problem, const Scalars& scalars = {});

  /// Launches once, and compares as much of the result with the host's as `effort` multiplications pay for.
  CheckedRun run_checked(const Routine& routine, const Problem& problem, const Scalars& scalars,
                         const Runnable& runnable, const Rigour& rigour, double effort);

 private:
  struct Pooled {
    cl::Buffer buffer;
    ElementType type = ElementType::f32;
    /// 0 if its data is no longer fresh.
    int64_t elements = 0;
  };

  void provide(size_t slot, const Operand& operand);
  const Expectation& expectation(const Routine& routine, const Problem& problem, const Scalars& scalars, double effort);

  const Session& session_;
  int64_t device_bytes_;

  std::map<size_t, Pooled> pool_;
  std::map<std::string, Expectation> expectations_;
};

}  // namespace hone::tuner
