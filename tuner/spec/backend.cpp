#include "tuner/spec/backend.hpp"

#include <algorithm>
#include <fstream>

#include "core/platform/random_name.hpp"
#include "kernels/spec/defaults.hpp"

namespace hone::spec {
namespace {

// The host holds each buffer and its answer, and the device may hold it three times.
constexpr int64_t kMaxHeldBytes = int64_t{2} << 30U, kDeviceBytesPerHeldByte = 8;
// A candidate that is so much slower than the best is not worth the calls that the spec asks for.
constexpr double kClearLoss = 3;

}  // namespace

SpecBackend::SpecBackend(const Spec& spec, std::string_view device, const DiskCache& cache)
    : spec_(spec),
      api_(spec.language == Language::cuda ? cuda_api(spec, device, cache) : opencl_api(spec, device, cache)),
      folder_(folder_beside(cache) / random_name()),
      verifier_(spec, spec.verifier, folder_) {}

Scope SpecBackend::scope_for(const tuner::Candidate& candidate) const {
  // This throws if it does not fit.
  static_cast<void>(candidate.schedule());
  return scope_of(spec_, point_of(spec_, candidate.config).value(), candidate.problem);
}

void SpecBackend::build(const tuner::Candidate& candidate, size_t /*launch*/) {
  api_->build(spec_.tuned, invocation_of(spec_, spec_.tuned, scope_for(candidate)));
}

int64_t SpecBackend::local_bytes(const tuner::Candidate& candidate) {
  return api_->local_bytes(spec_.tuned, invocation_of(spec_, spec_.tuned, scope_for(candidate)));
}

SpecBackend::Setup& SpecBackend::setup_for(const Problem& problem) {
  if (const auto known = setups_.find(problem); known != setups_.end()) return known->second;
  if (std::cmp_greater(held_bytes_, std::min(kMaxHeldBytes, device().global_bytes / kDeviceBytesPerHeldByte))) {
    setups_.clear();
    held_bytes_ = 0;
  }
  Setup setup{problem};
  for (const KernelArgument& argument : spec_.arguments) {
    setup.handles.push_back(nullptr);
    if (argument.memory != KernelArgument::Memory::buffer) continue;
    const GuardedBuffer& buffer = setup.buffers.emplace_back(*api_, spec_, argument, problem);
    setup.handles.back() = buffer.handle();
    held_bytes_ += buffer.bytes();
  }
  return setups_.emplace(problem, std::move(setup)).first->second;
}

std::shared_ptr<BoundCall> SpecBackend::restore_and_bind(Setup& setup, const Program& program, const Scope& scope) {
  for (const GuardedBuffer& buffer : setup.buffers) buffer.restore(setup.is_tainted);
  setup.is_tainted = false;
  std::shared_ptr<BoundCall> call =
      api_->bind(program, invocation_of(spec_, program, scope), setup.problem, setup.handles);
  api_->finish();
  return call;
}

tuner::Timed SpecBackend::timing_of(std::shared_ptr<BoundCall> call) const {
  return tuner::timed([call = std::move(call)] { call->enqueue(); }, [this] { api_->finish(); });
}

tuner::CheckedRun SpecBackend::run(Setup& setup, const Program& program, const Scope& scope) {
  const std::shared_ptr<BoundCall> call = restore_and_bind(setup, program, scope);
  setup.is_tainted = true;
  tuner::CheckedRun outcome{timing_of(call)(1), {}};
  call->collect();
  for (GuardedBuffer& buffer : setup.buffers) buffer.judge(outcome.verdict, room_);
  setup.is_tainted = !outcome.verdict.fault.empty();
  if (!setup.is_tainted && !spec_.verifier.empty()) outcome.verdict.fault = ask_verifier(setup, scope);
  return outcome;
}

std::string SpecBackend::ask_verifier(const Setup& setup, const Scope& scope) {
  Json request = request_for(spec_, scope);
  make_folder(folder_);
  for (const GuardedBuffer& buffer : setup.buffers) {
    if (!buffer.argument().is_checked()) continue;
    const Path file = folder_ / formatted("output-{}.bin", &buffer.argument() - spec_.arguments.data());
    const std::span<const std::byte> data = buffer.data(room_);
    if (!std::ofstream(file, std::ios::binary)
             .write(reinterpret_cast<const char*>(data.data()), std::ssize(data))
             .flush())
      throw tuner::OutOfMemory("there is no room on the disk for the output {}", excerpt(buffer.argument().name));
    request["outputs"][buffer.argument().name] = utf8(file);
  }
  try {
    return fault_in(verifier_.ask(std::move(request)), true);
  } catch (const tuner::Rejection& failure) {
    throw Error("the verifier failed: {}", failure.what());
  }
}

std::string SpecBackend::provide_answers(const Problem& problem, const tuner::Candidate* trusted) {
  Setup& setup = setup_for(problem);
  const std::string source = spec_.is_own_reference() ? trusted->config.text() : "";
  if (setup.answered_by == source) return setup.weakness;
  setup.answered_by.reset();
  if (spec_.reference || spec_.is_own_reference()) {
    for (GuardedBuffer& buffer : setup.buffers) buffer.forget_learnt_answer();
    const tuner::CheckedRun reference =
        spec_.reference ? run(setup, *spec_.reference, scope_of(spec_, default_point(spec_, problem), problem))
                        : run(setup, spec_.tuned, scope_for(*trusted));
    if (!reference.verdict.fault.empty()) throw Error(reference.verdict.fault);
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
  return timing_of(restore_and_bind(setup_for(candidate.problem), spec_.tuned, scope_for(candidate)));
}

double SpecBackend::search_time(const tuner::Candidate& candidate, double first, double rival) {
  const tuner::Timed call = timed(candidate);
  const double time = tuner::time_adaptively(call, first, rival);
  return spec_.iterations > 0 && time < kClearLoss * rival ? call(spec_.iterations) : time;
}

tuner::CheckedRun SpecBackend::check_sample(const tuner::Candidate& candidate) {
  const Scope scope = scope_for(candidate);
  Setup& setup = setups_.at(candidate.problem);
  const bool was_restored_whole = setup.is_tainted;
  tuner::CheckedRun first = run(setup, spec_.tuned, scope);
  if (first.verdict.fault.empty() || was_restored_whole) return first;
  // An earlier kernel may have spoilt an input while it was being timed. If none did, a second try would only give a
  // kernel with a race another chance.
  const auto is_spoilt = [&](const GuardedBuffer& buffer) { return buffer.is_spoilt_input(room_); };
  return std::ranges::any_of(setup.buffers, is_spoilt) ? run(setup, spec_.tuned, scope) : first;
}

}  // namespace hone::spec
