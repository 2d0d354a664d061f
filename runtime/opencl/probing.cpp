#include "runtime/opencl/probing.hpp"

#include <algorithm>
#include <array>

#include "runtime/opencl/devices.hpp"
#include "runtime/opencl/launcher.hpp"

namespace hone {
namespace {

bool gives_ones(Programs& programs, const Probe& probe) {
  std::array<cl_int, kProbeBytes / sizeof(cl_int)> verdicts{};
  Launcher launcher(programs, cl::CommandQueue(programs.context(), programs.device()));
  Launch launch{probe.program, "probe", 1, probe.group_size, {Argument::buffer(0)}};
  launch.add_struct(probe.members);
  const ReadySchedule ready = launcher.prepare({{launch}}, Precision::f32);
  const cl::Buffer buffer = allocate(programs.context(), sizeof verdicts);
  check(launcher.queue().enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof verdicts, verdicts.data()), "write a buffer");
  launcher.enqueue(ready, {{{buffer()}}, {}});
  check(launcher.queue().enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof verdicts, verdicts.data()), "read a buffer");
  return std::ranges::all_of(std::span(verdicts).first(probe.group_size), [](cl_int verdict) { return verdict == 1; });
}

bool runs_kernels(Programs& programs) {
  constexpr Source kSimplest{"kernel void probe(global int* verdicts) { *verdicts = 1; }"};
  try {
    return gives_ones(programs, {.program = {{kSimplest}, ""}, .group_size = 1});
  } catch (const OpenClError&) {
    return false;
  }
}

// Empty if the driver could not run it just now, which says nothing about the feature.
std::optional<bool> verdict_of(Programs& programs, const Probe& probe) {
  try {
    return gives_ones(programs, probe);
  } catch (const OpenClError& failure) {
    // Drivers reject a probe with all kinds of status, so the probe is to blame unless the simplest kernel fails too.
    const bool is_rejected =
        failure.status() == CL_BUILD_PROGRAM_FAILURE || failure.status() == CL_INVALID_BUILD_OPTIONS;
    return is_rejected || (!failure.is_out_of_memory() && runs_kernels(programs)) ? std::optional(false) : std::nullopt;
  }
}

}  // namespace

bool passes(Programs& programs, const Probe& probe) {
  const std::string key = "probe\n" + programs.cache_key(probe.program);
  if (const auto known = programs.cache().find(key)) return *known == "works";
  const std::optional<bool> works = verdict_of(programs, probe);
  if (works) programs.cache().keep(key, *works ? "works" : "fails");
  return works.value_or(false);
}

Device probed_device(Programs& programs, std::span<const Probe> probes, const std::set<Precision>& precisions) {
  Device device = describe(programs.device());
  for (const Probe& probe : probes) {
    const auto features = split(probe.features);
    const bool is_wanted =
        probe.serves_library(precisions) &&
        !std::ranges::all_of(features, [&](std::string_view feature) { return device.has(feature); });
    if (probe.vendor != device.driver_vendor() || !is_wanted || !passes(programs, probe)) continue;
    for (const std::string_view feature : features) device.features.emplace(feature);
  }
  return device;
}

}  // namespace hone
