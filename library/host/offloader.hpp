// Runs calls on host memory on a device.
#pragma once

#include <deque>

#include "library/engine.hpp"
#include "library/host/pieces.hpp"
#include "library/host/staging.hpp"

namespace hone::host {

struct OffloadLimits {
  static OffloadLimits of(const cl::Device& handle);

  PieceLimits pieces;
  int64_t largest_buffer;
  /// For inputs that later pieces may need again, and for memory that waits for the next call.
  int64_t kept_bytes;
  /// Whether the device can work on the host's memory where it lies.
  bool shares_memory;
};

struct OffloadOutcome {
  /// So many of the calls are done. The memory of the others is as it was, where they read it.
  size_t finished = 0;
  /// Empty if all are.
  std::string failure = {};
  /// Whether the driver failed, and not merely lacked the memory or the precision.
  bool is_broken = false;
};

/// Uploads, kernels and downloads have a queue each, so that those of successive calls overlap. A call's results reach
/// the caller's memory all at once, so the host can take over after any failure. For one thread at a time.
class Offloader {
 public:
  Offloader(Engine& engine, const cl::Device& handle, const OffloadLimits& limits);

  [[nodiscard]] const OffloadLimits& limits() const { return limits_; }
  OffloadOutcome run(std::span<const HostCall> calls);

 private:
  /// A block on the device, or on its way there.
  struct Resident {
    Block block;
    /// Null where the buffer is the host's own memory.
    std::shared_ptr<Memory> memory = {};
    cl::Buffer buffer = {};
    int64_t offset = 0;
    std::vector<cl::Event> uploads = {};
    /// For a result: where it is downloaded to. In shared memory, its old values instead.
    std::shared_ptr<Memory> landing = {};
  };
  struct Flight {
    std::vector<Resident> operands;
    std::vector<cl::Event> events;
  };

  void start(const HostCall& call);
  [[nodiscard]] bool can_share(const Block& block) const;
  Resident shared(const Block& block);
  Resident uploaded(const Block& block);
  Resident cached(const Block& block);
  void download(Resident& result, Flight& flight, const cl::Event& computed);
  void land_writers_of(const Block& block);
  void land_oldest();
  void abandon();

  Engine& engine_;
  OffloadLimits limits_;
  Session session_;
  cl::CommandQueue uploading_, downloading_;
  MemoryPool on_device_, pinned_;
  /// The latest chunks of uploads, each with its event.
  std::deque<std::pair<std::shared_ptr<Memory>, cl::Event>> chunks_;
  /// The most recently used last.
  std::deque<Resident> inputs_;
  std::deque<Flight> flights_;
  size_t landed_ = 0;
};

}  // namespace hone::host
