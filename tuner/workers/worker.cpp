#include "tuner/workers/worker.hpp"

#include "core/platform/child_process.hpp"
#include "core/platform/own_process.hpp"
#include "runtime/devices.hpp"
#include "runtime/probing.hpp"
#include "tuner/measure/timing.hpp"
#include "tuner/workers/backend.hpp"
#include "tuner/workers/protocol.hpp"

namespace hone::tuner {
namespace {

class OpenedDevice {
 public:
  OpenedDevice(const Json& greeting, std::shared_ptr<const Target> target)
      : session_(find_device(text_member(greeting, "device"))),
        device_(describe(session_.device)),
        cache_(path_from_utf8(text_member(greeting, "cache"))),
        target_(std::move(target)),
        backend_(target_->open(session_, device_, cache_)),
        examiner_(target_->examiner(session_, device_, cache_, *backend_)) {}

  [[nodiscard]] const Device& device() const { return device_; }

  Json answer(const std::string& operation, const Json& request) {
    if (operation == "probe") {
      Programs programs(session_.context, session_.device, cache_);
      return {{"works", passes(programs, target_->probes()[request["probe"].get<size_t>()])}};
    }
    device_.features = member(request, "features");
    const Family* family = nullptr;
    Problem problem;
    std::tie(family, problem) = problem_from(request, target_->families());
    if (operation == "current") return {{"config", backend_->current(*family, problem.precision).value().text()}};
    std::vector<Candidate> candidates;
    for (const Json& config : list_member(request, "configs"))
      candidates.push_back(
          {family, problem, Config::parse(plain_text(config)), request.value("context", Json::object())});
    if (operation == "time") return time(candidates.at(0), request.value("rival", HUGE_VAL));
    if (operation == "check") return check_whole(candidates.at(0));
    if (operation == "race") return race_all(candidates, request);
    if (operation == "answers") {
      const Examiner::Trusted trusted{candidates.empty() ? "" : candidates.front().config.text(),
                                      [&] { return backend_->prepare(candidates.at(0)); }};
      return {{"weakness", examiner_->provide_answers(problem, trusted)}};
    }
    if (operation == "local_bytes") return {{"bytes", backend_->local_bytes(candidates.at(0))}};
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
  [[nodiscard]] Json wrong_answer(const Candidate& candidate, const Verdict& verdict) const {
    // A CPU's kernels share their memory with this process.
    return {{"cause", kWrongAnswer},
            {"detail", concat("at ", candidate.family->routine->brief(candidate.problem), ", ", verdict.fault)},
            {"rounding", verdict.is_rounding},
            {"healthy", !verdict.has_strayed || !device_.is_cpu()}};
  }

  Json time(const Candidate& candidate, double rival) {
    const Routine& routine = *candidate.family->routine;
    const Runnable runnable = backend_->prepare(candidate);
    const CheckedRun first = examiner_->check_sample(routine, candidate.problem, runnable);
    if (!first.verdict.fault.empty()) return wrong_answer(candidate, first.verdict);
    return {{"times",
             {time_adaptively(timed(session_, runnable, examiner_->bind(routine, candidate.problem)),
                              first.microseconds, rival)}}};
  }

  Json check_whole(const Candidate& candidate) {
    const Verdict verdict =
        examiner_->check_whole(*candidate.family->routine, candidate.problem, backend_->prepare(candidate));
    return verdict.fault.empty() ? Json::object() : wrong_answer(candidate, verdict);
  }

  Json race_all(const std::vector<Candidate>& candidates, const Json& request) {
    const Bindings bindings = examiner_->bind(*candidates.at(0).family->routine, candidates.at(0).problem);
    std::vector<Timed> calls;
    calls.reserve(candidates.size());
    for (const Candidate& candidate : candidates)
      calls.emplace_back(timed(session_, backend_->prepare(candidate), bindings));
    RaceRules rules{number_member(request, "seconds"), request["rounds"]};
    rules.queued_microseconds = request["typical"];
    rules.long_turns = request["long_turns"];
    // On NVIDIA's driver, a library's first call after a change of parameters takes a third of a millisecond more.
    rules.before_turn = [&](size_t i) {
      if (backend_->activate(candidates[i]) && !device_.is_cpu()) calls[i](1);
    };
    const RaceResult result = race_in_full(calls, rules);
    return {{"times", result.medians}, {"spread", result.spread}};
  }

  Session session_;
  Device device_;
  DiskCache cache_;
  std::shared_ptr<const Target> target_;
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<Examiner> examiner_;
};

Json reply_to(const Json& request, const TargetMaker& make_target, std::optional<OpenedDevice>& opened) {
  const std::string& operation = text_member(request, "op");
  try {
    if (operation == "devices") {
      Json devices = Json::array();
      for (const Device& device : describe(all_devices())) devices.push_back(device_json(device));
      return {{"devices", devices}};
    }
    if (operation != "open") return opened.value().answer(operation, request);
    const Device& device =
        opened.emplace(request, make_target(text_member(request, "target"), member(request, "briefing"))).device();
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
            {"healthy", operation != "answers" && opened && opened->healthy()}};
  }
}

}  // namespace

void serve_as_worker(const TargetMaker& make_target) {
  const auto tuner = ParentConnection::open();
  if (!tuner) throw UsageError("only hone tune starts workers");
  std::optional<OpenedDevice> opened;
  for (std::string request;;) {
    request += tuner->receive();
    if (request.ends_with('\n'))
      tuner->send(json_text(reply_to(parse_json(std::exchange(request, {})), make_target, opened)) + '\n');
  }
}

}  // namespace hone::tuner
