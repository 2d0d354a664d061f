#pragma once

#include <map>
#include <optional>

#include "core/device.hpp"
#include "tuner/measure/reference_check.hpp"
#include "tuner/measure/timing.hpp"

namespace hone::tuner {

/// Why the device cannot hold the problem, with the sizes; empty if it can.
std::string memory_shortfall(const Device& device, const Routine& routine, const Problem& problem);

inline Timed timed(const Session& session, Runnable runnable, Bindings bindings) {
  return timed([runnable = std::move(runnable), bindings = std::move(bindings)] { runnable(bindings); },
               [&session] { session.finish(); });
}

/// Copies of one operand that calls take in turn, so that none finds it in the cache.
struct Rotation {
  size_t operand = 0;
  /// In elements.
  int64_t stride = 0;
  int64_t copies = 1;

  [[nodiscard]] int64_t offset(size_t turn) const { return static_cast<int64_t>(turn % copies) * stride; }
  /// With all its copies, if it has any.
  [[nodiscard]] int64_t extent_of(size_t index, const Operand& one) const {
    return one.extent + (index == operand ? offset(copies - 1) : 0);
  }
};
Rotation rotation_of(const Device& device, const Routine& routine, const Problem& problem);

/// Test data on the device for problems of any size. All problems share one buffer per operand.
class Workbench {
 public:
  Workbench(const Session& session, const Device& device) : session_(session), device_(device) {}

  /// Valid until the next call.
  Bindings bind(const Routine& routine, const Problem& problem, const Scalars& scalars = {});
  /// Likewise. Each call finds the routine's cold operand in another place, as rotation_of() says.
  Timed timed(const Routine& routine, const Problem& problem, Runnable runnable, const Scalars& scalars = {});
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

  Bindings bind(std::span<const Operand> operands, const Scalars& scalars);
  void provide(size_t slot, const Operand& operand);
  const Expectation& expectation(const Routine& routine, const Problem& problem, const Scalars& scalars, double effort);

  const Session& session_;
  const Device& device_;
  /// Runs on from one timing to the next, so that none begins where the last has just been.
  size_t turn_ = 0;

  std::map<size_t, Pooled> pool_;
  std::map<std::string, Expectation> expectations_;
};

}  // namespace hone::tuner
