#include "platform/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace hone {

size_t usable_processors() {
  // A batch scheduler grants a job only some of the machine's processors.
  cpu_set_t granted;
  if (::sched_getaffinity(0, sizeof granted, &granted) == 0) return static_cast<size_t>(CPU_COUNT(&granted));
  return std::max(1U, std::thread::hardware_concurrency());
}

void parallel_for(size_t count, const std::function<void(size_t)>& work) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<size_t> next = 0;
  const auto drain = [&] {
    for (size_t index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        failures[index] = std::current_exception();
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (size_t i = 1; i < std::min(count, usable_processors()); ++i) helpers.emplace_back(drain);
    drain();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace hone
