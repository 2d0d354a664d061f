#include "tuner/spec/backend.hpp"

#include <algorithm>

#include "kernels/spec/defaults.hpp"
#include "kernels/spec/invocation.hpp"
#include "runtime/devices.hpp"
#include "tuner/measure/timing.hpp"
#include "tuner/measure/workbench.hpp"
#include "tuner/spec/signature.hpp"

namespace hone::spec {
namespace {

// The host holds each buffer and its answer, and the device may hold it twice.
constexpr int64_t kMaxHeldBytes = int64_t{2} << 30U, kDeviceBytesPerHeldByte = 8;

// The runner comes back to a candidate for each further problem.
constexpr size_t kKeptSpecPrograms = 4096;

}  // namespace

SpecBackend::SpecBackend(std::string_view device, const DiskCache& cache, const Spec& spec)
    : session_(find_device(device)),
      device_(describe(session_.device)),
      spec_(spec),
      programs_(session_.context, session_.device, cache, kKeptSpecPrograms),
      launcher_(programs_, session_.queue, kKeptSpecPrograms) {}

void SpecBackend::build(const tuner::Candidate& candidate, size_t launch) {
  Programs(session_.context, session_.device, programs_.cache()).get(candidate.schedule().launches.at(launch).program);
}

int64_t SpecBackend::local_bytes(const tuner::Candidate& candidate) {
  return static_local_bytes(programs_, candidate.schedule());
}

Runnable SpecBackend::prepare(const Program& program, const Schedule& schedule) {
  check_signatures(programs_, spec_, program, schedule);
  return [this, ready = launcher_.prepare(schedule, spec_.precision())](const Bindings& bindings) {
    launcher_.enqueue(ready, bindings);
  };
}

SpecBackend::Setup& SpecBackend::setup_for(const Problem& problem) {
  if (const auto known = setups_.find(problem); known != setups_.end()) return known->second;
  if (std::cmp_greater(held_bytes_, std::min(kMaxHeldBytes, device_.global_bytes / kDeviceBytesPerHeldByte))) {
    setups_.clear();
    held_bytes_ = 0;
  }
  Setup setup;
  for (const KernelArgument& argument : spec_.arguments) {
    if (argument.memory != KernelArgument::Memory::buffer) continue;
    const GuardedBuffer& buffer = setup.buffers.emplace_back(session_, spec_, argument, problem);
    setup.bindings.operands.push_back({buffer.handle()});
    held_bytes_ += buffer.bytes();
  }
  return setups_.emplace(problem, std::move(setup)).first->second;
}

void SpecBackend::restore(Setup& setup) const {
  for (const GuardedBuffer& buffer : setup.buffers) buffer.restore(setup.is_tainted);
  session_.finish();
  setup.is_tainted = false;
}

tuner::CheckedRun SpecBackend::run(Setup& setup, const Runnable& runnable) {
  restore(setup);
  setup.is_tainted = true;
  tuner::CheckedRun outcome{tuner::timed(session_, runnable, setup.bindings)(1), {}};
  for (const GuardedBuffer& buffer : setup.buffers) buffer.judge(outcome.verdict, room_);
  setup.is_tainted = !outcome.verdict.fault.empty();
  return outcome;
}

Runnable SpecBackend::reference_for(const Problem& problem) {
  const Program& reference = spec_.reference.value();
  const Invocation invocation =
      invocation_of(spec_, reference, scope_of(spec_, default_point(spec_, problem), problem));
  return prepare(reference, schedule_of(spec_, reference, Source(reference.source), invocation));
}

std::string SpecBackend::provide_answers(const Problem& problem, const tuner::Candidate* trusted) {
  Setup& setup = setup_for(problem);
  const std::string source = spec_.is_own_reference() ? trusted->config.text() : "";
  if (setup.answered_by == source) return setup.weakness;
  setup.answered_by.reset();
  if (spec_.reference || spec_.is_own_reference()) {
    for (GuardedBuffer& buffer : setup.buffers) buffer.forget_learnt_answer();
    const tuner::Verdict verdict =
        run(setup, spec_.reference ? reference_for(problem) : prepare(spec_.tuned, trusted->schedule())).verdict;
    if (!verdict.fault.empty()) throw Error(verdict.fault);
    for (GuardedBuffer& buffer : setup.buffers) buffer.learn_answer();
  }
  setup.answered_by = source;

  // One telling output is enough.
  setup.weakness.clear();
  for (const GuardedBuffer& buffer : setup.buffers) {
    const std::optional<std::string> weakness = buffer.weakness();
    if (weakness && weakness->empty()) {
      setup.weakness.clear();
      break;
    }
    if (weakness) setup.weakness += (setup.weakness.empty() ? "" : ", and ") + *weakness;
  }
  return setup.weakness;
}

tuner::Timed SpecBackend::timed(const tuner::Candidate& candidate) {
  Setup& setup = setup_for(candidate.problem);
  restore(setup);
  return tuner::timed(session_, prepare(spec_.tuned, candidate.schedule()), setup.bindings);
}

tuner::CheckedRun SpecBackend::check_sample(const tuner::Candidate& candidate) {
  const Runnable runnable = prepare(spec_.tuned, candidate.schedule());
  Setup& setup = setups_.at(candidate.problem);
  const bool was_restored_whole = setup.is_tainted;
  tuner::CheckedRun first = run(setup, runnable);
  if (first.verdict.fault.empty() || was_restored_whole) return first;
  // An earlier kernel may have spoilt an input while it was being timed. If none did, a second try would only give a
  // kernel with a race another chance.
  const auto is_spoilt = [&](const GuardedBuffer& buffer) { return buffer.is_spoilt_input(room_); };
  return std::ranges::any_of(setup.buffers, is_spoilt) ? run(setup, runnable) : first;
}

}  // namespace hone::spec
