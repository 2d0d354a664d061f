#include <deque>

#include "clblast/tuning/baseline.hpp"
#include "cli/bench_entrants.hpp"
#include "cli/shared_options.hpp"
#include "library/built_in.hpp"
#include "library/submission.hpp"
#include "runtime/opencl/devices.hpp"
#include "tuner/measure/workbench.hpp"

namespace hone::cli {
namespace {

// The multiplications that the host spends on checking one problem. A larger result is sampled.
constexpr double kVerifyEffort = 2e8;

Selector baseline_from(const std::string& name) {
  Selector selector(name == "none" ? nullptr : built_in_tables());
  if (name != "none" && name != "built-in") selector.lay_over(path_from_utf8(name));
  return selector;
}

class LibraryEntrants final : public Entrants {
 public:
  explicit LibraryEntrants(const Arguments& arguments)
      : Entrants(arguments),
        session_(find_device(arguments.text("device"))),
        device_(describe(session_.device)),
        workbench_(session_, device_),
        against_clblast_(arguments.text("baseline") == "clblast") {
    const Path log = path_in_environment("HONE_LOG");
    engines_.emplace_back(selector_from(arguments), DiskCache::for_user(),
                          Engine::Files{log.empty() ? Descriptor() : open_for_append(log)});
    if (arguments.has("baseline") && !against_clblast_)
      engines_.emplace_back(baseline_from(arguments.text("baseline")), DiskCache::for_user());
  }

  [[nodiscard]] const Device& device() const override { return device_; }

  std::vector<tuner::Timed> calls_for(BenchResult& result, bool verifies) override {
    const workload::Item& item = result.item;
    std::vector<tuner::Timed> calls;
    for (Engine& engine : engines_) {
      const auto submission = [&] { return Submission(engine, session_.queue(), item.problem.precision); };
      const Runnable runnable = [submission, &item](const Bindings& bindings) {
        submission().run(
            [&](Call& call) { call.add(*item.family, item.problem, bindings.scalars, bindings.operands); });
      };
      if (verifies && calls.empty()) {
        result.verdict = workbench_
                             .run_checked(item.routine(), item.problem, item.scalars, runnable,
                                          tuner::Rigour::of_hone(item.problem.precision), kVerifyEffort)
                             .verdict;
      }
      submission().kernel(*item.family, item.problem);
      calls.emplace_back(workbench_.timed(item.routine(), item.problem, runnable, item.scalars));
      warm_up(calls.back());
      // The driver may have refused the first choice.
      result.kernels.emplace_back(submission().kernel(*item.family, item.problem));
    }
    if (against_clblast_) add_clblast(result, calls);
    return calls;
  }

 private:
  void add_clblast([[maybe_unused]] BenchResult& result, [[maybe_unused]] std::vector<tuner::Timed>& calls) {
#ifdef HONE_HAS_CLBLAST
    const workload::Item& item = result.item;
    // CLBlast has no transforms.
    if (item.family->name == "fft") return;
    const auto enqueue = [this, &item](const Bindings& bindings) {
      return tuner::clblast::call_as_baseline(item.routine(), item.problem, bindings, session_.queue());
    };
    if (!enqueue(workbench_.bind(item.routine(), item.problem, item.scalars))) return;
    warm_up(calls.emplace_back(workbench_.timed(item.routine(), item.problem, enqueue, item.scalars)));
    result.kernels.emplace_back("CLBlast");
#endif
  }

  Session session_;
  Device device_;
  tuner::Workbench workbench_;
  std::deque<Engine> engines_;
  bool against_clblast_;
};

}  // namespace

std::unique_ptr<Entrants> library_entrants(const Arguments& arguments) {
  return std::make_unique<LibraryEntrants>(arguments);
}

}  // namespace hone::cli
