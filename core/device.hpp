#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "core/precision.hpp"

namespace hone {

/// What measurements are filed under. Any part but the name may be empty if it is unknown.
struct Identity {
  std::string type;  ///< gpu, cpu or accelerator
  std::string vendor;
  std::string architecture;
  std::string name;

  auto operator<=>(const Identity&) const = default;
};

/// Gives every spelling of one device the same identity, and infers what the name implies.
Identity normalized(const Identity& raw);

/// Such as "NVIDIA H200 (SM9.0)".
std::string label(const Identity& identity);

/// What small benchmarks found on a device; 0 where one could not run.
struct Speeds {
  /// What a launch costs the host, and the device.
  int64_t enqueue_ns = 0, launch_ns = 0;
  /// Of a load from the cache that the compute units share.
  int64_t latency_ns = 0;
  int64_t memory_gbps = 0, cache_gbps = 0;
  /// The last is for f16 on a matrix instruction.
  int64_t f32_gflops = 0, f64_gflops = 0, matrix_gflops = 0;

  auto operator<=>(const Speeds&) const = default;
};
/// As they are stored.
inline constexpr std::array<std::pair<const char*, int64_t Speeds::*>, 8> kSpeedNames = {
    {{"enqueue_ns", &Speeds::enqueue_ns},
     {"launch_ns", &Speeds::launch_ns},
     {"latency_ns", &Speeds::latency_ns},
     {"memory_gbps", &Speeds::memory_gbps},
     {"cache_gbps", &Speeds::cache_gbps},
     {"f32_gflops", &Speeds::f32_gflops},
     {"f64_gflops", &Speeds::f64_gflops},
     {"matrix_gflops", &Speeds::matrix_gflops}}};

/// A device that is present, as plain data.
struct Device {
  Identity identity;
  /// As the driver spells it, for libraries that match it to the letter. The type is "default" if there are several.
  Identity reported;
  std::string platform;
  std::string driver;
  int64_t compute_units = 1;
  int64_t clock_mhz = 0;
  int64_t max_group_size = 1;
  int64_t local_bytes = 0;
  int64_t global_bytes = 0;
  int64_t max_buffer_bytes = 0;
  bool has_fp16 = false;
  bool has_fp64 = false;
  /// The names of the probes that ran correctly.
  std::set<std::string, std::less<>> features;
  /// The work-items that run in lockstep, and the bytes of a native vector of floats; 0 if the driver does not say.
  int64_t simd_width = 0, vector_bytes = 0;
  /// False where local memory is only a part of global memory.
  bool has_local_memory = true;
  /// The longest image over a buffer; 0 without images.
  int64_t max_image_texels = 0;
  /// The last level of cache.
  int64_t cache_bytes = 0;
  std::string extensions = {};
  /// Its UUID, PCI address and the like, by which one GPU is known through several platforms.
  std::set<std::string> hardware_ids = {};
  /// Whether the system resets it when a launch takes long, as it also drives a display.
  bool has_watchdog = false;
  /// No driver tells these. They come from a database, or from the tuner.
  std::optional<Speeds> speeds = {};

  /// Who made its compiler, which under a layer such as OpenCLOn12 is not who made the chip.
  [[nodiscard]] std::string driver_vendor() const { return normalized({"", reported.vendor, "", ""}).vendor; }
  [[nodiscard]] bool is_cpu() const { return identity.type == "cpu"; }
  [[nodiscard]] bool has(std::string_view feature) const { return features.contains(feature); }
  [[nodiscard]] bool supports(Precision precision) const { return has_fp64 || !needs_fp64(precision); }
};

/// Whether they are one piece of hardware, seen through two platforms.
bool is_same_hardware(const Device& one, const Device& other);

/// The device that an index or a part of a name selects; with neither, the first GPU, else the first device.
size_t choose_device(std::span<const Device> devices, std::string_view selector);

/// Whether the text is part of the device's name, in any spelling and letter case.
bool is_named(const Identity& identity, std::string_view part);

/// The one of these that the text names. A whole name wins over the longer names that contain it. Empty if it names
/// none; throws if it names several.
std::optional<Identity> named_device(std::set<Identity> devices, std::string_view text);

}  // namespace hone
