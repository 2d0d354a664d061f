// The tuner and a worker exchange JSON, one line each way. A request has an "op":
//   devices  lists them          open   chooses one       probe  tries a vendor's feature
//   build    compiles a program  time   verifies a sample of the result and times the call
//   check    verifies it all     race   times rivals      current  names a library's present parameters
//   answers  runs a user's reference, unless the worker still has its results
//   local_bytes  tells how much local memory a user's kernel declares
// A reply that reports a failure has "cause" and "detail", and "healthy" if the worker can go on.
#pragma once

#include <span>

#include "core/family.hpp"
#include "core/json.hpp"

namespace hone::tuner {

/// Causes of failure that say nothing about the kernel: the device's memory was taken, the run's time was up, or a
/// worker could not be started.
inline constexpr std::string_view kOutOfMemory = "memory";
inline constexpr std::string_view kOutOfTime = "deadline";
inline constexpr std::string_view kNoWorker = "worker";

Json device_json(const Device& device);
Device device_from(const Json& json);

/// The keys that name a problem in a request.
Json problem_json(const Family& family, const Problem& problem);
std::pair<const Family*, Problem> problem_from(const Json& json, std::span<const Family> families);

}  // namespace hone::tuner
