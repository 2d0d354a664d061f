#include "library/refusals.hpp"

#include <bit>

namespace hone {

void Refusals::add(const std::string& config, const OpenClError& failure) {
  configs_.insert(config);
  latest_ = std::current_exception();
  lacks_memory_ = failure.is_out_of_memory();
}

void Refusals::choose(const Selector& selector, const Family& family, Device device, Launcher& launcher,
                      KnownProblem& known, const std::function<void(Choice&)>& revise) {
  while (true) {
    const int64_t limit = device.max_group_size = std::min(device.max_group_size, largest_group_);
    selector.offer(family, device, known.problem, [&](Choice& choice) {
      if (!latest_) revise(choice);
      known.config = choice.config.text();
      if (configs_.contains(known.config)) return false;
      try {
        known.schedule = launcher.prepare(std::move(choice.schedule), known.problem.precision);
      } catch (const GroupTooLarge& failure) {
        add(known.config, failure);
        largest_group_ = std::min(limit, static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(failure.limit))));
      } catch (const OpenClError& failure) {
        if (is_callers_fault(failure)) throw;
        add(known.config, failure);
      }
      return known.schedule || largest_group_ < limit;
    });
    if (known.schedule) return;
    if (!latest_)
      throw StatusError(HONE_INVALID_ARGUMENT,
                        formatted("{} is too large for every kernel", family.routine->tag(known.problem)));
    if (limit == 1 || lacks_memory_) std::rethrow_exception(latest_);
    // The driver has not said what it allows.
    if (largest_group_ >= limit) largest_group_ = std::max<int64_t>(1, std::min<int64_t>(limit, 256) / 4);
    configs_.clear();
  }
}

}  // namespace hone
