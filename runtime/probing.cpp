#include "runtime/probing.hpp"

#include <algorithm>
#include <array>

#include "runtime/devices.hpp"

namespace hone {
namespace {

bool runs_correctly(Programs& programs, const Probe& probe) {
  std::array<cl_int, 32> verdicts{};
  const cl::CommandQueue queue(programs.context(), programs.device());
  const cl::Buffer buffer = allocate(programs.context(), sizeof verdicts);
  check(queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof verdicts, verdicts.data()), "write a buffer");
  try {
    cl::Kernel kernel(programs.get(probe.program), "probe");
    check(kernel.setArg(0, buffer), "set an argument");
    check(queue.enqueueNDRangeKernel(kernel, cl::NullRange, verdicts.size(), verdicts.size()), "launch a probe");
    check(queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof verdicts, verdicts.data()), "read a buffer");
  } catch (const OpenClError&) {
    return false;
  }
  return std::ranges::all_of(verdicts, [](cl_int verdict) { return verdict == 1; });
}

}  // namespace

bool passes(Programs& programs, const Probe& probe) {
  const std::string key = "verdict\n" + programs.cache_key(probe.program);
  if (const auto known = programs.cache().find(key)) return *known == "works";
  const bool works = runs_correctly(programs, probe);
  programs.cache().keep(key, works ? "works" : "fails");
  return works;
}

Device probed_device(Programs& programs, std::span<const Probe> probes) {
  Device device = describe(programs.device());
  for (const Probe& probe : probes) {
    if (probe.vendor == device.identity.vendor && passes(programs, probe)) device.features.emplace(probe.feature);
  }
  return device;
}

}  // namespace hone
