#include "tuner/spec/runner_backend.hpp"

#include "database/results.hpp"
#include "kernels/spec/commands.hpp"
#include "kernels/spec/invocation.hpp"

namespace hone::spec {
namespace {

constexpr const char* kBuiltMark = ".hone-built";
constexpr double kLeastMicroseconds = 1e-6, kMostMicroseconds = 1e12;
constexpr size_t kMaxNameBytes = 200;

Scope candidate_scope(const Spec& spec, const tuner::Candidate& candidate) {
  return scope_of(spec, point_of(spec, candidate.config).value(), candidate.problem);
}

}  // namespace

Path RunnerBackend::build_folder(const tuner::Candidate& candidate) const {
  const std::string command = candidate.schedule().launches.front().program.options;
  return folder_ / hex(stable_hash(formatted("{} {}", candidate.family->version, command)));
}

// Never taken from an earlier run, as only the user knows all that a build reads.
void RunnerBackend::build(const tuner::Candidate& candidate, size_t /*launch*/) {
  if (spec_.runner.build.empty()) return;
  const Path folder = build_folder(candidate);
  remove_all(folder);
  make_folder(folder);
  UserProgram(spec_, filled_words(spec_, spec_.runner.build, candidate_scope(spec_, candidate), folder), folder_)
      .finish_build();
  write_file(folder / kBuiltMark, "");
}

Json RunnerBackend::reply_for(const tuner::Candidate& candidate) {
  const Path built = build_folder(candidate);
  if (!exists(built / kBuiltMark)) build(candidate, 0);
  make_folder(built);
  const Scope scope = candidate_scope(spec_, candidate);
  if (!spec_.runner.is_persistent)
    return UserProgram(spec_, filled_words(spec_, spec_.runner.command, scope, built), folder_).last_reply();
  Json request = request_for(spec_, scope);
  request[kBuildFolderName] = utf8(built);
  return server_.ask(std::move(request));
}

Device RunnerBackend::device_in(const Json& reply) const {
  const auto text = [&](std::string_view key, std::string_view otherwise = {}) {
    const std::string given = optional_text(reply, key);
    if (given.size() > kMaxNameBytes) throw Error("{} is longer than the limit of {} bytes", key, kMaxNameBytes);
    return trim(given).empty() ? std::string(otherwise) : given;
  };
  try {
    Device device = unseen_device(
        spec_, normalized({text("type", "gpu"), text("vendor"), text("architecture"), text("device", named_)}));
    device.driver = text("driver", "unknown");
    if (device.identity.name.empty()) throw Error(R"(it lacks "device". Print that, or give --device NAME)");
    if (!named_.empty() && !is_named(device.identity, named_))
      throw Error("it is from {}, which is not '{}'", label(device.identity), excerpt(named_));
    return device;
  } catch (const Error& failure) {
    throw tuner::Rejection("reply", failure.what());
  }
}

Device RunnerBackend::identify(const tuner::Candidate& candidate) {
  const Json reply = reply_for(candidate);
  // Its own complaint says more than that a name is missing.
  if (!reply.contains("device")) fault_in(reply, false);
  device_ = device_in(reply);
  return device_;
}

tuner::CheckedRun RunnerBackend::check_sample(const tuner::Candidate& candidate) {
  const Json reply = reply_for(candidate);
  if (std::string fault = fault_in(reply, !spec_.is_unchecked); !fault.empty()) return {0, {.fault = std::move(fault)}};
  const Json time = reply.value("time_us", Json());
  if (!time.is_number() || time < kLeastMicroseconds || time > kMostMicroseconds)
    throw tuner::Rejection("reply", formatted(R"('{}' lacks a "time_us" above 0)", excerpt(json_text(reply))));
  if (const Identity ran_on = device_in(reply).identity; ran_on != device_.identity)
    throw tuner::Rejection(
        "reply", formatted("it is from {}, and the first was from {}", label(ran_on), label(device_.identity)));
  return {time, {}};
}

tuner::Timed RunnerBackend::timed(const tuner::Candidate& candidate) {
  return [this, candidate](size_t /*calls*/) {
    const tuner::CheckedRun run = check_sample(candidate);
    if (!run.verdict.fault.empty()) throw tuner::Rejection(kWrongAnswer, run.verdict.fault);
    return run.microseconds;
  };
}

}  // namespace hone::spec
