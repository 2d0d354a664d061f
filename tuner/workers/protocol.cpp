// A message is its length and then CBOR, which unlike JSON has infinities and takes any bytes as text.
#include "tuner/workers/protocol.hpp"

#include <cstring>

namespace hone {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Identity, type, vendor, architecture, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Device, identity, reported, platform, driver, compute_units, clock_mhz,
                                   max_group_size, local_bytes, global_bytes, max_buffer_bytes, has_fp16, has_fp64,
                                   features, simd_width, vector_bytes, has_local_memory, max_image_texels, cache_bytes,
                                   extensions, hardware_ids, has_watchdog)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Speeds, enqueue_ns, launch_ns, latency_ns, memory_gbps, cache_gbps, f32_gflops,
                                   f64_gflops, matrix_gflops)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Problem, precision, values)

namespace tuner {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Opening, device, target, briefing, cache, is_builder)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RaceRules, seconds, min_rounds, max_rounds, drops_losers, queued_microseconds,
                                   long_turns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RaceResult, medians, spread)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, operation, opening, features, speeds, family, problem, configs, winners,
                                   index, rival_microseconds, race)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failure, cause, detail, is_rounding, is_worker_healthy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, failure, devices, times, text, local_bytes, speeds)

namespace {

using MessageLength = uint64_t;

std::string framed(const Json& message) {
  std::string bytes(sizeof(MessageLength), 0);
  Json::to_cbor(message, bytes);
  const MessageLength length = bytes.size();
  std::memcpy(bytes.data(), &length, sizeof length);
  return bytes;
}

Json unframed(std::string_view bytes) { return Json::from_cbor(bytes.substr(sizeof(MessageLength))); }

}  // namespace

std::string encoded(const Request& request) { return framed(request); }
std::string encoded(const Reply& reply) { return framed(reply); }

bool is_whole_message(std::string_view bytes) {
  MessageLength length = UINT64_MAX;
  if (bytes.size() >= sizeof length) std::memcpy(&length, bytes.data(), sizeof length);
  return bytes.size() >= length;
}

Request request_from(std::string_view bytes) { return unframed(bytes).get<Request>(); }
Reply reply_from(std::string_view bytes) { return unframed(bytes).get<Reply>(); }

}  // namespace tuner
}  // namespace hone
