#pragma once

#include <span>
#include <string>

#include "core/device.hpp"
#include "core/schedule.hpp"

namespace hone::kernels {

inline constexpr std::string_view kAsyncCopy = "async_copy";
inline constexpr std::string_view kRegisterLimit = "register_limit";
inline constexpr std::string_view kIntegerDot = "integer_dot";
/// Work-groups can pass results to each other within a launch, as in handoff.cl.
inline constexpr std::string_view kHandoff = "handoff";
/// The local memory that comes with warp-group instructions.
inline constexpr int64_t kWarpgroupLocalBytes = int64_t{226} * 1024;

/// What a kernel takes of it to align its stages, and for its mbarriers.
inline constexpr int64_t kWarpgroupOtherBytes = 1024 + 256;

/// How many groups with so much of it fit a compute unit, which sets 1 KB aside for each.
inline constexpr int64_t warpgroups_resident(int64_t local_bytes) { return int64_t{228} * 1024 / (local_bytes + 1024); }

/// The registers of a work-item that let so many fit such a unit. Each quarter of it has 512 for each lane, and hands
/// out 8 at a time.
int64_t warpgroup_registers(int64_t resident_items);

/// The feature of having matrix instructions for this precision. Those for f32 and c32 are f64's, where they are fast.
std::string matrix_feature(Precision precision);
/// That of having Hopper's warp-group instructions and TMA.
std::string_view warpgroup_feature(Precision precision);

std::span<const Probe> probes();

/// What one work-group can really have, which may be more than the driver reports.
int64_t usable_local_bytes(const Device& device);

/// The compiler option that caps the registers of a work-item. Needs kRegisterLimit.
std::string register_limit_option(int64_t registers);

}  // namespace hone::kernels
