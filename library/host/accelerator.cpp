#include "library/host/accelerator.hpp"

#include <pthread.h>

#include "core/platform/surroundings.hpp"
#include "library/api.hpp"
#include "runtime/opencl/devices.hpp"

namespace hone::host {
namespace {

std::atomic<bool> has_forked = false, is_open = false, was_open_at_fork = false;

__attribute__((constructor)) void watch_for_forks() {
  ::pthread_atfork(nullptr, nullptr, [] {
    has_forked = true;
    was_open_at_fork = is_open.load();
  });
}

cl::Device chosen_device() {
  const std::string named = environment("HONE_DEVICE");
  const std::string platform = environment("CLBLAST_PLATFORM"), index = environment("CLBLAST_DEVICE");
  if (!named.empty() || (platform.empty() && index.empty())) return find_device(named);
  std::vector<cl::Platform> platforms;
  std::vector<cl::Device> devices;
  cl::Platform::get(&platforms);
  const auto place = [](const std::string& text) { return static_cast<size_t>(parse_integer(text).value_or(0)); };
  if (place(platform) < platforms.size()) platforms[place(platform)].getDevices(CL_DEVICE_TYPE_ALL, &devices);
  if (place(index) >= devices.size()) throw Error("CLBLAST_PLATFORM and CLBLAST_DEVICE name no device");
  return devices[place(index)];
}

}  // namespace

bool is_forked() { return has_forked; }

Accelerator::Accelerator(cl::Device handle) : handle_(std::move(handle)), device_(describe(handle_)) {
  device_.speeds = process_engine().selector()->speeds(device_.identity);
}

Accelerator* Accelerator::usable() {
  if (was_open_at_fork) return nullptr;
  is_open = true;
  // Never destroyed, as the driver may be gone by then.
  static Accelerator* const only = []() -> Accelerator* {
    try {
      return new Accelerator(chosen_device());
    } catch (const std::exception& failure) {
      warn(formatted("{}. The host's BLAS takes all calls", failure.what()));
      return nullptr;
    }
  }();
  return only != nullptr && !only->is_broken_ ? only : nullptr;
}

bool Accelerator::run(const HostCall& call, std::vector<HostCall>* rest) {
  const std::lock_guard lock(mutex_);
  if (is_broken_) return false;
  try {
    if (!offloader_) offloader_.emplace(process_engine(), handle_, OffloadLimits::of(handle_));
  } catch (const std::exception& failure) {
    give_up(failure.what());
    return false;
  }
  std::vector<HostCall> calls = rest != nullptr ? pieces_of(call, offloader_->limits().pieces) : std::vector{call};
  const OffloadOutcome outcome = offloader_->run(calls);
  if (outcome.is_broken) give_up(outcome.failure);
  calls.erase(calls.begin(), calls.begin() + static_cast<ptrdiff_t>(outcome.finished));
  if (rest != nullptr) rest->swap(calls);
  return outcome.finished > 0;
}

void Accelerator::give_up(std::string_view reason) {
  is_broken_ = true;
  warn(formatted("{}. The host's BLAS takes all further calls", reason));
}

}  // namespace hone::host
