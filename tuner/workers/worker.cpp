#include "tuner/workers/worker.hpp"

#include "core/platform/child_process.hpp"
#include "core/platform/own_process.hpp"
#include "runtime/opencl/devices.hpp"
#include "tuner/measure/timing.hpp"
#include "tuner/workers/backend.hpp"
#include "tuner/workers/protocol.hpp"

namespace hone::tuner {
namespace {

class OpenedDevice {
 public:
  OpenedDevice(const Opening& opening, std::shared_ptr<const Target> target)
      : target_(std::move(target)),
        backend_(target_->open(opening.device, DiskCache(path_from_utf8(opening.cache)))),
        device_(backend_->device()) {}

  [[nodiscard]] const Backend& backend() const { return *backend_; }

  Reply answer(const Request& request) {
    if (request.operation == Operation::probe) {
      if (backend_->passes(target_->probes()[request.index])) return {};
      return {{.cause = "launch", .is_worker_healthy = true}};
    }
    device_.features = request.features;
    device_.speeds = request.speeds != Speeds() ? std::optional(request.speeds) : std::nullopt;
    if (request.operation == Operation::speeds) return {.speeds = backend_->speeds(device_)};
    const auto family = std::ranges::find(target_->families(), request.family, &Family::name);
    if (family == target_->families().end()) throw Error("unknown family '{}'", excerpt(request.family));
    std::vector<Candidate> candidates;
    candidates.reserve(request.configs.size());
    for (const std::string& config : request.configs)
      candidates.push_back({&*family, &device_, request.problem, Config::parse(config), request.winners});

    switch (request.operation) {
      case Operation::current: return {.text = backend_->current(*family, request.problem.precision).value().text()};
      case Operation::identify: return {.devices = {backend_->identify(candidates.at(0))}};
      case Operation::time: return time(candidates.at(0), request.rival_microseconds);
      case Operation::check: return judged(candidates.at(0), backend_->check_whole(candidates.at(0)));
      case Operation::race: return race_all(candidates, request.race);
      case Operation::local_bytes: return {.local_bytes = backend_->local_bytes(candidates.at(0))};
      case Operation::answers:
        return {.text = backend_->provide_answers(request.problem, candidates.empty() ? nullptr : candidates.data())};
      default: break;
    }
    backend_->build(candidates.at(0), request.index);
    if (request.operation == Operation::rehearse) backend_->rehearse(candidates.at(0), request.index);
    return {};
  }

 private:
  [[nodiscard]] Reply judged(const Candidate& candidate, const Verdict& verdict) const {
    if (verdict.fault.empty()) return {};
    return {{.cause = std::string(kWrongAnswer),
             .detail = formatted("at {}, {}", candidate.routine().brief(candidate.problem), verdict.fault),
             .is_rounding = verdict.is_rounding,
             // A CPU's kernels share their memory with this process.
             .is_worker_healthy = !verdict.has_strayed || !device_.is_cpu()}};
  }

  Reply time(const Candidate& candidate, double rival) {
    const CheckedRun first = backend_->check_sample(candidate);
    if (!first.verdict.fault.empty()) return judged(candidate, first.verdict);
    return {.times = {{backend_->search_time(candidate, first.microseconds, rival)}}};
  }

  Reply race_all(std::span<const Candidate> candidates, const RaceRules& rules) {
    std::vector<Timed> calls;
    for (const Candidate& candidate : candidates) calls.push_back(backend_->timed(candidate));
    return {.times = race(calls, rules)};
  }

  std::shared_ptr<const Target> target_;
  std::unique_ptr<Backend> backend_;
  Device device_;
};

std::string_view cause_of(const std::exception& failure, Operation operation) {
  if (const auto* rejection = dynamic_cast<const Rejection*>(&failure)) return rejection->cause;
  const auto* refusal = dynamic_cast<const OpenClError*>(&failure);
  if ((refusal != nullptr && refusal->is_out_of_memory()) || dynamic_cast<const OutOfMemory*>(&failure) != nullptr ||
      dynamic_cast<const std::bad_alloc*>(&failure) != nullptr)
    return kOutOfMemory;
  return operation == Operation::build || operation == Operation::rehearse ? "compile" : "launch";
}

Reply reply_to(const Request& request, const TargetMaker& make_target, std::optional<OpenedDevice>& opened) {
  try {
    if (request.operation == Operation::devices) return {.devices = describe(all_devices())};
    if (request.operation != Operation::open) return opened.value().answer(request);
    const Opening& opening = request.opening;
    const Device& device = opened.emplace(opening, make_target(opening.target, opening.briefing)).backend().device();
    // Compilers yield to the worker that is timing. On a CPU the two take turns, and they would only starve.
    if (opening.is_builder && !device.is_cpu()) lower_own_priority();
    return {.devices = {device}};
  } catch (const std::exception& failure) {
    Reply reply = Reply::failed(cause_of(failure, request.operation), failure.what());
    reply.failure.is_worker_healthy =
        request.operation != Operation::answers && opened && opened->backend().is_healthy();
    return reply;
  }
}

}  // namespace

void serve_as_worker(const TargetMaker& make_target) {
  const auto tuner = ParentConnection::open();
  if (!tuner) throw UsageError("only hone tune starts workers");
  std::optional<OpenedDevice> opened;
  for (std::string request;;) {
    request += tuner->receive();
    if (is_whole_message(request))
      tuner->send(encoded(reply_to(request_from(std::exchange(request, {})), make_target, opened)));
  }
}

}  // namespace hone::tuner
