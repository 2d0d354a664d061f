#pragma once

#include "kernels/common/features.hpp"
#include "kernels/sources.hpp"
#include "runtime/opencl/devices.hpp"
#include "tests/sources.hpp"
#include "tests/support/search.hpp"
#include "tests/support/support.hpp"
#include "tuner/measure/reference_check.hpp"

namespace hone::test {

/// The program with plain OpenCL C in place of a vendor's instructions.
inline ProgramSource emulated(ProgramSource program, std::string_view instruction) {
  for (Source& part : program.parts) {
    if (part == kernels::sources::common_async_copy || part == kernels::sources::common_matrix)
      part = sources::kernels_emulated_nvidia;
  }
  if (std::ranges::count(program.parts, kernels::sources::instructions_fragments) > 0) {
    program.parts.insert(program.parts.begin() + 1, sources::kernels_emulated_instructions);
    program.options += formatted(" -DEMULATES_{}", instruction);
  }
  return program;
}

/// Runs a family's schedules on the real device, whichever device they were made for.
class KernelBench {
 public:
  explicit KernelBench(const Family& family = gemm_family()) : family_(family) {}

  /// False if the schedule declines.
  bool is_right(const Device& device, const Problem& problem, const Config& config) {
    auto schedule = family_.schedule(device, problem, config);
    if (!schedule || !real_.supports(problem.precision)) return false;
    for (Launch& launch : schedule->launches) {
      // Optimizing doubles the time that PoCL takes to compile a GPU's program, unless that has NVIDIA's emulated
      // instruction.
      if (!device.is_cpu() && contains(real_.platform, "Portable Computing Language") &&
          std::ranges::count(launch.program.parts, kernels::sources::common_matrix) == 0)
        launch.program.options += " -cl-opt-disable";
      launch.program = emulated(launch.program, config.kernel);
    }
    INFO(family_.routine->tag(problem), " ", config.text());
    const ReadySchedule ready = launcher_.prepare(*schedule, problem.precision);
    for (const Scalars& scalars : tuner::test_scalars(problem.precision)) {
      const tuner::ReferenceCheck reference(session_, *family_.routine, problem, scalars,
                                            tuner::Rigour::of_hone(problem.precision));
      CHECK(reference.run([&](const Bindings& bindings) { launcher_.enqueue(ready, bindings); }).fault == "");
    }
    return true;
  }

  [[nodiscard]] const Device& real() const { return real_; }
  /// Oclgrind is slow, so unless more is asked for it gets a part of each sample.
  [[nodiscard]] bool is_sparing() const { return is_named(real_.identity, "oclgrind") && test_rounds() == 1; }

 private:
  const Family& family_;
  Session session_{find_device("")};
  Device real_ = describe(session_.device);
  // To hand out a binary, PoCL would compile a second form of each kernel that never runs.
  Programs programs_{session_.context, session_.device, DiskCache(Path())};
  Launcher launcher_{programs_, session_.queue};
};

}  // namespace hone::test
