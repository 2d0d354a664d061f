// The one device that libhone_blas offloads to.
#pragma once

#include "library/host/offloader.hpp"

namespace hone::host {

/// No driver works in the child of a process that has used it, and the program may have done so by itself.
bool is_forked();

/// Thread-safe.
class Accelerator {
 public:
  /// Opens it at the first call. Null, after one message, if there is none or it has failed.
  static Accelerator* usable();

  [[nodiscard]] const Device& device() const { return device_; }

  /// Returns whether anything was done. With `rest`, a product is cut into pieces, and that gets those which the device
  /// has not finished.
  bool run(const HostCall& call, std::vector<HostCall>* rest);

 private:
  explicit Accelerator(cl::Device handle);

  void give_up(std::string_view reason);

  cl::Device handle_;
  Device device_;
  std::mutex mutex_;
  /// Its context is made only for a call that is offloaded.
  std::optional<Offloader> offloader_;
  std::atomic<bool> is_broken_ = false;
};

}  // namespace hone::host
