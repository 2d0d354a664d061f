#include "tuner/workers/builders.hpp"

#include "tuner/measure/timing.hpp"
#include "tuner/workers/protocol.hpp"

namespace hone::tuner {

Builders::Builders(const WorkerSetup& setup, size_t count) : size_(count) {
  for (size_t index = 0; index < count; ++index) threads_.emplace_back([this, setup, index] { serve(setup, index); });
}

Builders::~Builders() {
  closing_ = true;
  shrink_to(0);
  for (std::thread& thread : threads_) thread.join();
}

void Builders::shrink_to(size_t count) {
  const std::lock_guard lock(mutex_);
  size_ = std::min<size_t>(size_, count);
  changed_.notify_all();
}

void Builders::submit(Job job) {
  const std::lock_guard lock(mutex_);
  waiting_.push_back(std::move(job));
  changed_.notify_all();
}

void Builders::drop_waiting() {
  const std::lock_guard lock(mutex_);
  std::move(waiting_.begin(), waiting_.end(), std::back_inserter(done_));
  waiting_.clear();
}

void Builders::drop_all() {
  drop_waiting();
  ++times_dropped_;
}

std::vector<Builders::Job> Builders::collect(double wait_seconds) {
  std::unique_lock lock(mutex_);
  // Not on the steady clock, which the tests stop.
  changed_.wait_until(lock, std::chrono::system_clock::now() + std::chrono::duration<double>(wait_seconds),
                      [&] { return !done_.empty(); });
  return std::exchange(done_, {});
}

std::optional<Builders::Job> Builders::next_job(size_t index) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return index >= size_ || !waiting_.empty(); });
  if (index >= size_) return std::nullopt;
  Job job = std::move(waiting_.front());
  waiting_.pop_front();
  return job;
}

void Builders::serve(WorkerSetup setup, size_t index) {
  setup.interrupted = &closing_;
  WorkerProcess worker(std::move(setup));
  const auto attempt = [](const auto& action) -> std::optional<Reply> {
    try {
      return action();
    } catch (const std::exception& failure) {
      return Reply::failed(kNoWorker, failure.what());
    } catch (const Interrupted&) {
      return std::nullopt;
    }
  };
  // Starting takes seconds on a GPU, so it is done before there is work. The first worker never gives up.
  if (attempt([&] { return worker.start(); }).value_or(Reply()).has_failed() && index > 0) return;
  while (auto job = next_job(index)) {
    const Stopwatch watch;
    const auto give_up_if_dropped = [this, before = times_dropped_.load()] {
      if (times_dropped_ != before) throw Interrupted{};
    };
    job->reply = attempt([&] { return worker.ask(job->request, job->timeout_seconds, give_up_if_dropped); });
    if (!job->reply) worker.stop();
    job->seconds = watch.seconds();
    const std::lock_guard lock(mutex_);
    if (index > 0 && job->reply && job->reply->failure.cause == kNoWorker) {
      waiting_.push_front(std::move(*job));
      changed_.notify_all();
      return;
    }
    done_.push_back(std::move(*job));
    changed_.notify_all();
  }
}

}  // namespace hone::tuner
