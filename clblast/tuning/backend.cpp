// Runs the installed CLBlast with a candidate's parameters.
#include "tuner/workers/backend.hpp"

#include "clblast/tuning/calls.hpp"
#include "clblast/tuning/target.hpp"
#include "tuner/opencl_backend.hpp"

namespace hone::tuner {
namespace {

// Its cube exceeds any problem, and still fits in 64 bits.
constexpr int64_t kAlwaysDirect = 1'000'000;
// Below these lie CLBlast's own complaints about a call; above, OpenCL's statuses.
constexpr int kFirstClblastStatus = -1000;

class ClblastBackend final : public OpenClBackend {
 public:
  using OpenClBackend::OpenClBackend;

  // The driver's cache carries the program to the runner.
  void build(const Candidate& candidate, size_t /*launch*/) override {
    const Runnable runnable = prepare(candidate);
    // PoCL does most of its compiling at a kernel's first launch.
    if (device().is_cpu()) runnable(workbench().bind(*candidate.family->routine, candidate.problem));
    session().finish();
  }

  // On NVIDIA's driver, CLBlast's first call after a change of parameters takes a third of a millisecond more.
  Timed timed(const Candidate& candidate) override {
    return [this, candidate, call = OpenClBackend::timed(candidate)](size_t calls) {
      if (activate(candidate) && !device().is_cpu()) call(1);
      return call(calls);
    };
  }

  std::optional<Config> current(const Family& family, Precision precision) override {
    return Config{std::string(family.solvers.front()->name()), shipped(std::string(family.name), precision)};
  }

 private:
  Runnable prepare(const Candidate& candidate) override {
    activate(candidate);
    load_program(candidate);
    return [this, routine = candidate.family->routine, problem = candidate.problem](const Bindings& bindings) {
      if (const int status = clblast::call(*routine, problem, bindings, session().queue()); status != 0)
        throw Error("CLBlast returned {}", status);
    };
  }

  // CLBlast's parameters are global. True if this changed any.
  bool activate(const Candidate& candidate) {
    const Precision precision = candidate.problem.precision;
    const std::string family(candidate.family->name);
    std::map<std::string, Settings> wanted = shipped_[precision];
    if (const auto winners = candidate.winners.find(precision); winners != candidate.winners.end()) {
      for (const auto& [each, parameters] : winners->second) wanted[each] = Settings::parse(parameters);
    }
    if (family == "xgemm" || family == "xgemm_direct")
      wanted["gemm_routine"] = {{"XGEMM_MIN_INDIRECT_SIZE", family == "xgemm" ? 0 : kAlwaysDirect}};
    wanted[family] = candidate.config.parameters;
    bool changed = false;
    for (const auto& [each, parameters] : wanted) {
      Settings& active = active_[precision].try_emplace(each, shipped(each, precision)).first->second;
      if (active == parameters) continue;
      clblast::override_parameters(session().device(), each, precision, parameters);
      active = parameters;
      changed = true;
    }
    return changed;
  }

  [[nodiscard]] Rigour rigour(Precision precision) const override { return {precision, false}; }

  // CLBlast gets its program before it looks at the sizes, so an empty call keeps that time out of the first launch's.
  void load_program(const Candidate& candidate) const {
    const Routine& routine = *candidate.family->routine;
    Problem empty = candidate.problem;
    empty[routine.find_field(routine.axes().front().name).value()] = 0;
    const int status = clblast::call(routine, empty, {{3, Location{unused_()}}, {}}, session().queue());
    if (status != 0 && status > kFirstClblastStatus) throw Error("CLBlast returned {}", status);
  }

  // An override cannot be undone, so the parameters are saved before the first.
  const Settings& shipped(const std::string& family, Precision precision) {
    std::map<std::string, Settings>& known = shipped_[precision];
    if (!known.contains(family))
      known.emplace(family, clblast::retrieve_parameters(session().device(), family, precision));
    return known.at(family);
  }

  cl::Buffer unused_ = allocate(session().context, 64);
  std::map<Precision, std::map<std::string, Settings>> shipped_, active_;
};

}  // namespace

std::unique_ptr<Backend> clblast::make_backend(std::string_view device) {
  return std::make_unique<ClblastBackend>(device);
}

}  // namespace hone::tuner
