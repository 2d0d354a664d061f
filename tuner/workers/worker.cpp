#include "tuner/workers/worker.hpp"

#include "platform/child_process.hpp"
#include "platform/own_process.hpp"
#include "runtime/devices.hpp"
#include "runtime/probing.hpp"
#include "tuner/measure/timing.hpp"
#include "tuner/measure/workbench.hpp"
#include "tuner/workers/backend.hpp"
#include "tuner/workers/protocol.hpp"

namespace hone::tuner {
namespace {

// The multiplications that the host spends on the sample that every timed candidate must get right.
constexpr double kSampleEffort = 2e5;
// Confirmation goes to and fro between units, each with about 15 ragged problems of up to a few megabytes.
constexpr size_t kMaxKeptChecks = 192;

Json wrong_answer(const Candidate& candidate, const Verdict& verdict) {
  return {{"cause", "wrong-answer"},
          {"detail", concat("at ", candidate.family->routine->brief(candidate.problem), ", ", verdict.fault)},
          {"healthy", true}};
}

class OpenedDevice {
 public:
  OpenedDevice(const Json& greeting, const Target& target)
      : session_(find_device(text_member(greeting, "device"))),
        device_(describe(session_.device)),
        cache_(text_member(greeting, "cache")),
        target_(target),
        workbench_(session_, device_.global_bytes),
        backend_(target.open(session_, device_, cache_)) {}

  [[nodiscard]] const Device& device() const { return device_; }

  Json answer(const std::string& operation, const Json& request) {
    if (operation == "probe") {
      Programs programs(session_.context, session_.device, cache_);
      return {{"works", passes(programs, target_.probes()[request["probe"].get<size_t>()])}};
    }
    device_.features = member(request, "features");
    const auto [family, problem] = problem_from(request, target_.families());
    if (operation == "current") return {{"config", backend_->current(*family, problem.precision).value().text()}};
    std::vector<Candidate> candidates;
    for (const Json& config : list_member(request, "configs"))
      candidates.push_back(
          {family, problem, Config::parse(plain_text(config)), request.value("context", Json::object())});
    if (operation == "time") return time(candidates.at(0), request.value("rival", HUGE_VAL));
    if (operation == "check") return check_whole(candidates.at(0));
    if (operation == "race") return race_all(candidates, request);
    backend_->build(candidates.at(0), request["launch"]);
    if (request.value("rehearse", false)) backend_->rehearse(candidates.at(0), request["launch"]);
    return Json::object();
  }

  /// After a fault in a kernel, some drivers fail every later call.
  [[nodiscard]] bool healthy() const {
    cl_int word = 0;
    const cl::Buffer buffer(session_.context, CL_MEM_READ_WRITE, sizeof word);
    return session_.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof word, &word) == CL_SUCCESS &&
           session_.queue.finish() == CL_SUCCESS;
  }

 private:
  Json time(const Candidate& candidate, double rival) {
    const Routine& routine = *candidate.family->routine;
    const Runnable runnable = backend_->prepare(candidate);
    const auto first = workbench_.run_checked(routine, candidate.problem, {}, runnable,
                                              backend_->rigour(candidate.problem.precision), kSampleEffort);
    if (!first.verdict.fault.empty()) return wrong_answer(candidate, first.verdict);
    return {{"times",
             {time_adaptively(timed(session_, runnable, workbench_.bind(routine, candidate.problem)),
                              first.microseconds, rival)}}};
  }

  Json check_whole(const Candidate& candidate) {
    const Routine& routine = *candidate.family->routine;
    if (checks_.size() > kMaxKeptChecks) checks_.clear();
    std::vector<ReferenceCheck>& checks = checks_[{&routine, candidate.problem}];
    const auto scalars = test_scalars(candidate.problem.precision);
    while (checks.size() < scalars.size()) {
      checks.emplace_back(session_, routine, candidate.problem, scalars.at(checks.size()),
                          backend_->rigour(candidate.problem.precision));
    }
    const Runnable runnable = backend_->prepare(candidate);
    for (const ReferenceCheck& reference : checks) {
      if (const Verdict verdict = reference.run(runnable); !verdict.fault.empty())
        return wrong_answer(candidate, verdict);
    }
    return Json::object();
  }

  Json race_all(const std::vector<Candidate>& candidates, const Json& request) {
    const Bindings bindings = workbench_.bind(*candidates.at(0).family->routine, candidates.at(0).problem);
    std::vector<Timed> calls;
    calls.reserve(candidates.size());
    for (const Candidate& candidate : candidates)
      calls.emplace_back(timed(session_, backend_->prepare(candidate), bindings));
    RaceRules rules{number_member(request, "seconds"), request["rounds"]};
    rules.queued_microseconds = request["typical"];
    // On NVIDIA's driver, a library's first call after a change of parameters takes a third of a millisecond more.
    rules.before_turn = [&](size_t i) {
      if (backend_->activate(candidates[i]) && !device_.is_cpu()) calls[i](1);
    };
    return {{"times", race(calls, rules)}};
  }

  Session session_;
  Device device_;
  DiskCache cache_;
  const Target& target_;
  Workbench workbench_;
  std::unique_ptr<Backend> backend_;
  std::map<std::pair<const Routine*, Problem>, std::vector<ReferenceCheck>> checks_;
};

Json reply_to(const Json& request, std::span<const Target* const> targets, std::optional<OpenedDevice>& opened) {
  const std::string& operation = text_member(request, "op");
  try {
    if (operation == "devices") {
      Json devices = Json::array();
      for (const Device& device : describe(all_devices())) devices.push_back(device_json(device));
      return {{"devices", devices}};
    }
    if (operation != "open") return opened.value().answer(operation, request);
    const auto target = std::ranges::find(targets, text_member(request, "target"), &Target::name);
    if (target == targets.end()) throw Error("this program has no such target");
    const Device& device = opened.emplace(request, **target).device();
    // Compilers yield to the worker that is timing. On a CPU the two take turns, and they would only starve.
    if (request.value("builder", false) && !device.is_cpu()) lower_own_priority();
    return device_json(device);
  } catch (const std::exception& failure) {
    const auto* refusal = dynamic_cast<const OpenClError*>(&failure);
    const bool lacks_memory =
        (refusal != nullptr && refusal->is_out_of_memory()) || dynamic_cast<const std::bad_alloc*>(&failure) != nullptr;
    return {{"cause", lacks_memory           ? kOutOfMemory
                      : operation == "build" ? "compile"
                                             : "launch"},
            {"detail", failure.what()},
            {"healthy", opened && opened->healthy()}};
  }
}

}  // namespace

void serve_as_worker(std::span<const Target* const> targets) {
  const auto tuner = ParentConnection::open();
  if (!tuner) throw UsageError("only hone tune starts workers");
  std::optional<OpenedDevice> opened;
  for (std::string request;;) {
    request += tuner->receive();
    if (request.ends_with('\n'))
      tuner->send(json_text(reply_to(parse_json(std::exchange(request, {})), targets, opened)) + '\n');
  }
}

}  // namespace hone::tuner
