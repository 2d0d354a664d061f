#include "runtime/programs.hpp"

#include <algorithm>

namespace hone {
namespace {

std::string first_complaint(std::string_view log) {
  for (const std::string_view line : split(log, "\n")) {
    if (contains(lower(line), "error")) return excerpt(line, 200);
  }
  return excerpt(log, 200);
}

// A program has a binary for each device of its context, and only one of them was built.
std::string binary_of(const cl::Program& program, const cl::Device& device) {
  const auto devices = program.getInfo<CL_PROGRAM_DEVICES>();
  const auto binaries = program.getInfo<CL_PROGRAM_BINARIES>();
  const auto index = static_cast<size_t>(std::ranges::find(devices, device(), [](const cl::Device& d) { return d(); }) -
                                         devices.begin());
  return index < binaries.size() ? std::string(binaries[index].begin(), binaries[index].end()) : "";
}

}  // namespace

Programs::Programs(cl::Context context, cl::Device device, DiskCache cache)
    : context_(std::move(context)), device_(std::move(device)), cache_(std::move(cache)) {
  const cl::Platform platform(device_.getInfo<CL_DEVICE_PLATFORM>());
  driver_identity_ = concat(platform.getInfo<CL_PLATFORM_VERSION>(), '\n', device_.getInfo<CL_DEVICE_NAME>(), '\n',
                            device_.getInfo<CL_DEVICE_VERSION>(), '\n', device_.getInfo<CL_DRIVER_VERSION>());
}

std::string Programs::cache_key(const ProgramSource& source) const {
  return concat(driver_identity_, '\n', source.options, '\n', source.text());
}

cl::Program Programs::get(const ProgramSource& source) {
  std::unique_lock all(mutex_);
  Slot& slot = slots_[source.key()];
  all.unlock();

  const std::lock_guard one(slot.mutex);
  if (slot.program() == nullptr) slot.program = load(source);
  if (slot.program() == nullptr) slot.program = compile(source);
  return slot.program;
}

cl::Program Programs::load(const ProgramSource& source) const {
  const auto binary = cache_.find(cache_key(source));
  if (!binary) return {};
  cl_int status = CL_SUCCESS;
  cl::Program program(context_, {device_}, {{binary->begin(), binary->end()}}, nullptr, &status);
  if (status != CL_SUCCESS || program.build(std::vector{device_}, source.options.c_str()) != CL_SUCCESS) return {};
  return program;
}

cl::Program Programs::compile(const ProgramSource& source) const {
  cl_int status = CL_SUCCESS;
  cl::Program program(context_, source.text(), false, &status);
  check(status, "create a program");
  status = program.build(std::vector{device_}, source.options.c_str());
  if (status != CL_SUCCESS) {
    throw OpenClError(status, "build a kernel", first_complaint(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_)));
  }
  if (cache_.enabled()) {
    if (const std::string binary = binary_of(program, device_); !binary.empty()) cache_.keep(cache_key(source), binary);
  }
  return program;
}

}  // namespace hone
