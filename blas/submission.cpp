#include "blas/submission.hpp"

namespace hone {
namespace {

// Bounds the memory of a program whose sizes never repeat.
constexpr size_t kMaxRememberedCalls = 1U << 14U;

}  // namespace

Submission::Submission(Engine& engine, cl_command_queue queue, Precision precision, cl_event* done)
    : engine_(engine), state_(engine.state_of(queue)), lock_(state_->mutex), precision_(precision), done_(done) {}

const Device& Submission::device() const {
  const Device& device = state_->device->device();
  try {
    require_support(device, precision_);
  } catch (const Error& failure) {
    throw StatusError(HONE_UNSUPPORTED_PRECISION, failure.what());
  }
  return device;
}

KnownCall& Submission::call_for(const Family& family, const Problem& problem) {
  auto& calls = state_->calls[&family];
  if (const auto known = calls.find(problem); known != calls.end()) return known->second;
  KnownCall call;
  try {
    call.problem = family.routine->completed(problem);
  } catch (const Error& failure) {
    throw StatusError(HONE_INVALID_ARGUMENT, concat(family.name, ": ", failure.what()));
  }
  static_cast<void>(device());
  call.operands = family.routine->operands(call.problem);
  if (engine_.log_)
    call.log_line = concat("hone ", family.name, " precision=", name(precision_), ' ',
                           family.routine->describe(call.problem).text(), '\n');
  if (calls.size() >= kMaxRememberedCalls) calls.clear();
  return calls.emplace(problem, std::move(call)).first->second;
}

void Submission::select(const Family& family, KnownCall& call, const std::function<void()>& attempt) {
  std::exception_ptr refusal;
  call.plan.reset();
  engine_.selector_.offer(family, device(), call.problem, [&](Choice& choice) {
    try {
      call.plan = state_->launcher.prepare(std::move(choice.plan), call.problem.precision);
      call.config = choice.config.text();
      attempt();
    } catch (const OpenClError& failure) {
      call.plan.reset();
      // No other kernel would fare better with the caller's buffers.
      if (failure.status() == CL_INVALID_MEM_OBJECT || failure.status() == CL_INVALID_CONTEXT) throw;
      refusal = std::current_exception();
    }
    return call.plan.has_value();
  });
  if (call.plan) return;
  if (refusal) std::rethrow_exception(refusal);
  throw StatusError(HONE_INVALID_ARGUMENT, concat(family.routine->tag(call.problem), " is too large for every kernel"));
}

void Submission::require(const Operand& operand, cl_mem buffer) const {
  if (operand.extent == 0) return;
  if (buffer == nullptr) throw StatusError(HONE_INVALID_ARGUMENT, concat("the buffer of ", operand.name, " is null"));
  const size_t needed = static_cast<size_t>(operand.offset + operand.extent) * operand.element_bytes(precision_);
  if (const size_t size = engine_.buffer_sizes_.size_of(buffer, needed); size < needed) {
    throw StatusError(HONE_BUFFER_TOO_SMALL, concat("the buffer of ", operand.name, " is too small: it has ", size,
                                                    " bytes, and ", needed, " are needed"));
  }
}

void Submission::enqueue(const ReadyPlan& plan, const Bindings& bindings) {
  cl_event event = nullptr;
  state_->launcher.enqueue(plan, bindings, done_ != nullptr ? &event : nullptr, in_steps_);
  if (event != nullptr) last_ = cl::Event(event);
}

void Submission::log(std::string_view line) const {
  // A full disk must not fail the computation.
  if (engine_.log_) static_cast<void>(engine_.log_.write(line));
}

void Submission::run(const Family& family, Problem problem, const Bindings& bindings) {
  problem.precision = precision_;
  KnownCall& call = call_for(family, problem);
  if (call.writes_nothing()) return;
  for (size_t i = 0; i < call.operands.size(); ++i) {
    Operand placed = call.operands[i];
    placed.offset = bindings.offsets[i];
    require(placed, bindings.buffers[i]);
  }
  if (call.proven) {
    enqueue(*call.plan, bindings);
  } else {
    select(family, call, [&] { enqueue(*call.plan, bindings); });
    call.proven = true;
  }
  log(call.log_line);
}

std::string_view Submission::kernel(const Family& family, const Problem& problem) {
  KnownCall& call = call_for(family, problem);
  if (!call.plan && !call.writes_nothing()) select(family, call, [] {});
  return call.config;
}

void Submission::begin_steps(std::string_view routine) {
  in_steps_ = true;
  if (engine_.log_) log(concat("# hone ", routine, " precision=", name(precision_), '\n'));
}

void Submission::launch(Launch step, const Bindings& bindings) {
  Plan plan;
  plan.launches.push_back(std::move(step));
  enqueue(state_->launcher.prepare(std::move(plan), precision_), bindings);
}

cl_mem Submission::workspace(size_t which, int64_t elements) {
  QueueState::Workspace& workspace = state_->workspaces.at(which);
  if (const size_t bytes = static_cast<size_t>(elements) * element_bytes(precision_); bytes > workspace.bytes) {
    // Work that is under way keeps the old buffer alive.
    workspace = {allocate(state_->device->programs.context(), bytes), bytes};
  }
  return workspace.buffer();
}

cl::Buffer Submission::upload(std::span<std::byte> bytes) const {
  return read_only_copy(state_->device->programs.context(), bytes);
}

void Submission::finish() {
  if (done_ == nullptr) return;
  if (last_() != nullptr) {
    *done_ = std::exchange(last_(), nullptr);
  } else {
    check(clEnqueueMarkerWithWaitList(state_->launcher.queue()(), 0, nullptr, done_), "enqueue a marker");
  }
}

}  // namespace hone
