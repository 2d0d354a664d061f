#include "runtime/opencl/rehearsal.hpp"

#include <set>

#include "runtime/opencl/launcher.hpp"

namespace hone {
namespace {

// A transform's ragged problems are as long as itself.
constexpr double kMostRehearsedBytes = 64e6;

void run_on_zeros(Programs& programs, const Routine& routine, const Problem& problem, Schedule schedule) {
  Launcher launcher(programs, cl::CommandQueue(programs.context(), programs.device()));
  std::vector<cl::Buffer> buffers;
  Bindings bindings;
  for (const Operand& operand : routine.operands(problem)) {
    std::vector<std::byte> zeros(operand.end_in_bytes() + 1);
    buffers.push_back(allocate(programs.context(), zeros.size()));
    check(launcher.queue().enqueueWriteBuffer(buffers.back(), CL_TRUE, 0, zeros.size(), zeros.data()),
          "write a buffer");
    bindings.operands.push_back({buffers.back()(), operand.offset});
  }
  launcher.enqueue(launcher.prepare(std::move(schedule), problem.precision), bindings);
  launcher.queue().finish();
}

}  // namespace

void rehearse(Programs& programs, const Family& family, const Device& device, const Problem& like, const Config& config,
              const ProgramSource& program) {
  std::set<std::string_view> launched;
  for (const Problem& problem : family.routine->ragged(like)) {
    Schedule schedule = family.schedule(device, problem, config).value_or(Schedule{});
    std::erase_if(schedule.launches, [&](const Launch& launch) {
      return launch.program != program || !launched.insert(launch.kernel).second;
    });
    if (schedule.launches.empty() || family.routine->bytes(problem) > kMostRehearsedBytes) continue;
    try {
      run_on_zeros(programs, *family.routine, problem, std::move(schedule));
    } catch (const OpenClError&) {
      return;
    }
  }
}

}  // namespace hone
