#pragma once

#include <map>
#include <memory>
#include <shared_mutex>

#include "blas/buffer_sizes.hpp"
#include "database/selector.hpp"
#include "hone/hone.h"
#include "runtime/launcher.hpp"

namespace hone {

/// A failure with the status that the C API returns for it.
class StatusError : public Error {
 public:
  StatusError(hone_status status, std::string_view message) : Error(message), status_(status) {}
  [[nodiscard]] hone_status status() const { return status_; }

 private:
  hone_status status_;
};

/// No kernel's choice depends on more of an offset than its remainder by this.
inline constexpr int64_t kOffsetPeriod = 8;

/// Serves calls: chooses a kernel, compiles it once, and remembers both per queue. Thread-safe.
class Engine {
 public:
  /// `log` may be closed; otherwise each call appends a line to it.
  Engine(Selector selector, DiskCache cache, Descriptor log = {});

  /// The problem may leave fields unset. Its offsets need only be right modulo kOffsetPeriod.
  void run(cl_command_queue queue, const Family& family, const Problem& problem, const Bindings& bindings,
           cl_event* done);
  /// The text of the configuration that serves the problem, cut to `size` bytes with its NUL.
  void kernel(cl_command_queue queue, const Family& family, const Problem& problem, char* text, size_t size);
  /// Null releases all contexts.
  void release(cl_context context);

 private:
  struct DeviceState;
  struct QueueState;
  struct Call;

  std::shared_ptr<QueueState> state_of(cl_command_queue queue);
  Call& call_for(QueueState& state, const Family& family, const Problem& problem);
  void select(QueueState& state, const Family& family, Call& call, const std::function<void()>& attempt) const;
  void check_buffers(const Call& call, const Bindings& bindings);

  Selector selector_;
  DiskCache cache_;
  Descriptor log_;
  BufferSizes buffer_sizes_;
  std::shared_mutex mutex_;
  std::map<cl_command_queue, std::shared_ptr<QueueState>> queues_;
};

}  // namespace hone
