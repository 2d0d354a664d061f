#include "runtime/opencl/programs.hpp"

#include <algorithm>

namespace hone {
namespace {

// A program has a binary for each device of its context, and only one of them was built. Its place cannot be told from
// the list of devices, where a driver may name a sub-device's parent instead.
std::string binary_of(const cl::Program& program) {
  for (const auto& binary : program.getInfo<CL_PROGRAM_BINARIES>()) {
    if (!binary.empty()) return {binary.begin(), binary.end()};
  }
  return "";
}

}  // namespace

Programs::Programs(cl::Context context, cl::Device device, DiskCache cache, size_t idle_limit)
    : context_(std::move(context)), device_(std::move(device)), cache_(std::move(cache)), slots_(idle_limit) {
  const cl::Platform platform(device_.getInfo<CL_DEVICE_PLATFORM>());
  // Some drivers print warnings on the application's standard error.
  driver_options_ = platform.getInfo<CL_PLATFORM_NAME>() == "Oclgrind" ? " -w -DOCLGRIND" : " -w";
  driver_identity_ =
      formatted("{}\n{}\n{}\n{}", platform.getInfo<CL_PLATFORM_VERSION>(), device_.getInfo<CL_DEVICE_NAME>(),
                device_.getInfo<CL_DEVICE_VERSION>(), device_.getInfo<CL_DRIVER_VERSION>());
}

std::string Programs::cache_key(const ProgramSource& source) const {
  return formatted("{}\n{}\n{}", driver_identity_, source.options, source.text());
}

std::shared_ptr<const cl::Program> Programs::get(const ProgramSource& source) {
  std::unique_lock all(mutex_);
  const std::shared_ptr<Slot> slot = slots_[source.key()];
  all.unlock();
  const std::lock_guard one(slot->mutex);
  if (slot->program() == nullptr) slot->program = load(source);
  if (slot->program() == nullptr) slot->program = compile(source);
  return {slot, &slot->program};
}

cl::Program Programs::load(const ProgramSource& source) const {
  const auto binary = cache_.find(cache_key(source));
  if (!binary) return {};
  cl_int status = CL_SUCCESS;
  cl::Program program(context_, {device_}, {{binary->begin(), binary->end()}}, nullptr, &status);
  if (status != CL_SUCCESS ||
      program.build(std::vector{device_}, (source.options + driver_options_).c_str()) != CL_SUCCESS)
    return {};
  return program;
}

cl::Program Programs::compile(const ProgramSource& source) const {
  cl_int status = CL_SUCCESS;
  cl::Program program(context_, source.text(), false, &status);
  check(status, "create a program");
  status = program.build(std::vector{device_}, (source.options + driver_options_).c_str());
  if (status != CL_SUCCESS) {
    throw OpenClError(status, "build a kernel", first_complaint(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_)));
  }
  if (cache_.enabled()) {
    if (const std::string binary = binary_of(program); !binary.empty()) cache_.keep(cache_key(source), binary);
  }
  return program;
}

}  // namespace hone
