// Decides which calls on host memory are faster on the device, transfers included.
#pragma once

#include "database/selector.hpp"
#include "library/host/host_blas.hpp"

namespace hone::host {

/// The sizes that are measured, in order. No smaller call is offloaded.
std::vector<int64_t> crossover_sizes(const HostRoutine& routine, Precision precision);
/// A bound on the product of the sizes of any call that is offloaded, as the entry points work it out.
uint64_t least_volume(const HostRoutine& routine);

/// Empty for a routine that has no crossover, such as rotg.
std::optional<Problem> offload_problem(const HostRoutine& routine, Precision precision, HostKind host, int64_t n);

inline constexpr int64_t kNeverFaster = INT64_MAX;

/// The size of square_call() from which this very device won, against such a BLAS on at least as many threads. Empty if
/// that was not measured.
std::optional<int64_t> measured_crossover(const Selector& selector, const Device& device, const HostRoutine& routine,
                                          Precision precision, HostKind host);

/// Near the first size at which the device won, a busy host turns the gain into a loss.
inline int64_t crossover_beyond(int64_t first_win) { return first_win + first_win / 2; }

/// Whether the call gains at least as much as the square one of that size.
bool lies_beyond(const HostCall& call, int64_t crossover);

/// Whether even a slow bus and a poorly tuned device beat a host at its peak. Without a device, whether any could.
bool is_sure_to_gain(const HostCall& call, const Device* device, int64_t threads);

}  // namespace hone::host
