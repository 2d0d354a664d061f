#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

#include "tuner/workers/process.hpp"

namespace hone::tuner {

/// Worker processes that compile side by side. Compilers hold a global lock, so threads would not do.
class Builders {
 public:
  struct Job {
    std::string key;
    Request request;
    double timeout_seconds;
    /// Filled in when it is done, unless the job was dropped.
    std::optional<Reply> reply = {};
    double seconds = 0;
  };

  Builders(const WorkerSetup& setup, size_t count);
  Builders(const Builders&) = delete;
  ~Builders();

  void submit(Job job);
  /// The jobs that are done, after waiting at most this long for the first.
  std::vector<Job> collect(double wait_seconds);
  /// Drops the jobs that have not begun.
  void drop_waiting();
  /// Drops those under way too, which costs their workers a new start.
  void drop_all();
  /// Lets all but this many workers go.
  void shrink_to(size_t count);

  [[nodiscard]] size_t size() const { return size_; }

 private:
  void serve(WorkerSetup setup, size_t index);
  std::optional<Job> next_job(size_t index);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> waiting_;
  std::vector<Job> done_;
  std::atomic<size_t> size_;
  std::atomic<size_t> times_dropped_ = 0;
  std::atomic<bool> closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace hone::tuner
