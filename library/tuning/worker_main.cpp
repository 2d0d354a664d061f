// hone-worker: the tuner without its command line, for programs that call hone_tune(). It is started for a job as
// library/tuning_job.hpp describes, and then starts itself as the tuner's workers.
#include <cstdio>
#include <thread>

#include "core/platform/own_process.hpp"
#include "database/store.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/common/features.hpp"
#include "kernels/spec/data.hpp"
#include "kernels/spec/defaults.hpp"
#include "library/built_in.hpp"
#include "library/tuning/recorded_calls.hpp"
#include "tuner/search/strategy.hpp"
#include "tuner/spec/target.hpp"
#include "tuner/warming.hpp"
#include "tuner/workers/worker.hpp"

namespace hone {
namespace {

std::shared_ptr<const tuner::Target> target_for(std::string_view /*name*/, const Json& briefing) {
  if (!briefing.is_null()) return spec::SpecTarget::from_briefing(briefing);
  return std::make_shared<tuner::OwnTarget>(kernels::catalogue(), kernels::probes());
}

class Job {
 public:
  Job(const Json& job, const ParentConnection& caller, const std::atomic<bool>& cancelled)
      : job_(job),
        caller_(caller),
        target_(target_for("", job.value("spec", Json()))),
        folder_(path_from_utf8(text_member(job, "database"))),
        cache_(path_from_utf8(text_member(job, "cache"))),
        lab_{.target = target_.get(),
             .executable = own_executable(),
             .builders = tuner::usual_builders(),
             .interrupted = &cancelled} {}

  Json run() {
    const DeviceCalls calls = calls_by_device(member(job_, "records"), target_->families()).at(0);
    const WeighedCalls weighed(calls);
    make_folder(folder_);
    const Database stored = target_->valid_part(Store(folder_).load());
    if (weighed.heavy.empty() || (member(job_, "again") == false && weighed.is_tuned_in(stored)))
      return {{"problems", 0}, {"gain", 1}, {"noise", 0}};
    lab_.device = calls.selector_among(tuner::list_devices(lab_.executable));
    const tuner::Summary summary = tune(weighed.heavy, stored);
    if (!job_.contains("spec") && cache_.enabled()) warm(calls.calls.items());
    return {{"problems", summary.lines.size()}, {"gain", summary.gain.factor}, {"noise", summary.gain.noise}};
  }

 private:
  [[nodiscard]] Selector library_selector() const {
    Selector selector(built_in_tables());
    selector.lay_over(folder_, cache_);
    return selector;
  }

  tuner::Summary tune(std::span<const workload::Item> items, const Database& stored) {
    Selector incumbents = library_selector();
    if (const auto* own = dynamic_cast<const spec::SpecTarget*>(target_.get())) {
      for (const workload::Item& item : items) spec::check_problem(own->spec(), item.problem);
      incumbents = Selector();
      incumbents.lay_over(own->families(), stored, utf8(folder_));
    }
    const auto ignore = [](const std::string& /*text*/) {};
    const auto show = [&](const tuner::Progress& progress) {
      latest_ = {{"stage", progress.phase},
                 {"family", progress.unit},
                 {"seconds", progress.seconds},
                 {"speedup", progress.speedup}};
      caller_.send(json_text(latest_) + '\n');
    };
    return tuner::tune({.lab = lab_,
                        .out = folder_,
                        .budget_seconds = number_member(job_, "budget"),
                        .strategy = std::string(tuner::kStrategies.front()),
                        .plan = tuner::planner_for({items.begin(), items.end()}),
                        .incumbents = &incumbents,
                        .table_cache = cache_},
                       {show, ignore, ignore});
  }

  void warm(std::span<const workload::Item> items) {
    latest_["stage"] = "compiling";
    caller_.send(json_text(latest_) + '\n');
    const Selector selector = library_selector();
    tuner::warm({lab_, &selector}, items, cache_);
  }

  const Json& job_;
  const ParentConnection& caller_;
  std::shared_ptr<const tuner::Target> target_;
  Path folder_;
  DiskCache cache_;
  tuner::LabOptions lab_;
  Json latest_ = {{"family", ""}, {"seconds", 0}, {"speedup", 1}};
};

Json outcome_of(const std::string& line, const ParentConnection& caller, const std::atomic<bool>& cancelled) {
  try {
    const Json job = parse_json(line);
    if (text_member(job, "version") != HONE_VERSION)
      throw Error("hone-worker is of version {}, and libhone of {}", HONE_VERSION, text_member(job, "version"));
    return Job(job, caller, cancelled).run();
  } catch (const tuner::Interrupted&) {
    return {{"cancelled", true}};
  } catch (const std::exception& failure) {
    return {{"error", failure.what()}};
  }
}

// The caller ends this process once it has the outcome.
void serve_job(const ParentConnection& caller) {
  std::string received;
  while (received.find('\n') == std::string::npos) received += caller.receive();
  const size_t end = received.find('\n');
  std::atomic<bool> cancelled = end + 1 < received.size();
  std::thread listener([&] {
    while (true) cancelled = !caller.receive().empty();
  });
  caller.send(json_text(outcome_of(received.substr(0, end), caller, cancelled)) + '\n');
  listener.join();
}

}  // namespace
}  // namespace hone

int main(int argc, char** argv) {
  using namespace hone;
  try {
    const std::string_view role = argc == 2 ? argv[1] : "";
    if (role == "worker") tuner::serve_as_worker(target_for);
    if (const auto caller = role == "job" ? ParentConnection::open() : std::nullopt) serve_job(*caller);
    std::fputs("hone-worker is started by hone_tune() in libhone. To tune by hand, use hone tune\n", stderr);
  } catch (const std::exception& failure) {
    std::fputs(failure.what(), stderr);
  }
  return 2;
}
