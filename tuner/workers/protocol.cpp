#include "tuner/workers/protocol.hpp"

#include <algorithm>

namespace hone::tuner {

Json device_json(const Device& device) {
  Json json = identity_json(device.identity);
  json.update({{"reported", identity_json(device.reported)},
               {"platform", device.platform},
               {"driver", device.driver},
               {"compute_units", device.compute_units},
               {"clock_mhz", device.clock_mhz},
               {"max_group_size", device.max_group_size},
               {"local_bytes", device.local_bytes},
               {"global_bytes", device.global_bytes},
               {"max_buffer_bytes", device.max_buffer_bytes},
               {"fp16", device.has_fp16},
               {"fp64", device.has_fp64},
               {"features", device.features},
               {"simd_width", device.simd_width},
               {"vector_bytes", device.vector_bytes},
               {"has_local_memory", device.has_local_memory},
               {"max_image_texels", device.max_image_texels},
               {"cache_bytes", device.cache_bytes},
               {"extensions", device.extensions},
               {"hardware_ids", device.hardware_ids},
               {"has_watchdog", device.has_watchdog}});
  return json;
}

Device device_from(const Json& json) {
  return {identity_from(json),
          identity_from(member(json, "reported")),
          text_member(json, "platform"),
          text_member(json, "driver"),
          count_member(json, "compute_units"),
          count_member(json, "clock_mhz"),
          count_member(json, "max_group_size"),
          count_member(json, "local_bytes"),
          count_member(json, "global_bytes"),
          count_member(json, "max_buffer_bytes"),
          member(json, "fp16"),
          member(json, "fp64"),
          member(json, "features"),
          count_member(json, "simd_width"),
          count_member(json, "vector_bytes"),
          member(json, "has_local_memory"),
          count_member(json, "max_image_texels"),
          count_member(json, "cache_bytes"),
          text_member(json, "extensions"),
          member(json, "hardware_ids"),
          member(json, "has_watchdog")};
}

Json problem_json(const Family& family, const Problem& problem) {
  return {{"family", family.name}, {"precision", name(problem.precision)}, {"problem", problem.values}};
}

std::pair<const Family*, Problem> problem_from(const Json& json, std::span<const Family> families) {
  const auto family = std::ranges::find(families, text_member(json, "family"), &Family::name);
  if (family == families.end()) throw Error("unknown family '", excerpt(text_member(json, "family")), "'");
  return {&*family, {parse_precision(text_member(json, "precision")), member(json, "problem")}};
}

}  // namespace hone::tuner
