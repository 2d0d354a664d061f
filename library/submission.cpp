// The first half of a submission: collecting a call's schedules. submission_launch.cpp enqueues them.
#include "library/submission.hpp"
#include "runtime/opencl/rehearsal.hpp"

namespace hone {
namespace {

// Bounds the memory of a program whose sizes never repeat.
constexpr size_t kMaxKnownProblems = 1U << 14U;

}  // namespace

Submission::Submission(Engine& engine, cl_command_queue queue, Precision precision, const CallExtras& extras)
    : Call(precision), engine_(engine), state_(engine.state_of(queue)), lock_(state_->mutex) {
  state_->launcher.set_extras(extras);
}

Submission::~Submission() { state_->launcher.set_extras({}); }

const Device& Submission::device() const {
  const Device& device = state_->device->device(precision(), precision());
  try {
    require_support(device, precision());
  } catch (const Error& failure) {
    throw StatusError(HONE_UNSUPPORTED_PRECISION, failure.what());
  }
  return device;
}

const Device& Submission::device_for(const KnownProblem& known) const {
  return state_->device->device(known.problem.precision, known.family->routine->computed_in(known.problem));
}

void Submission::restart() {
  state_->used.clear();
  state_->queued.clear();
  state_->operands.clear();
  own_buffers_.clear();
}

KnownProblem& Submission::known_problem(const Family& family, const Problem& problem) {
  KnownProblem* known = state_->problems.find(family, problem);
  return known != nullptr ? *known : learn(family, problem);
}

KnownProblem& Submission::learn(const Family& family, const Problem& problem) {
  KnownProblem known;
  known.family = &family;
  known.asked = problem;
  try {
    known.problem = family.routine->completed(problem);
  } catch (const Error& failure) {
    throw StatusError(HONE_INVALID_ARGUMENT, formatted("{}: {}", family.name, failure.what()));
  }
  static_cast<void>(device());
  known.operands = family.routine->operands(known.problem);
  for (const Operand& operand : known.operands) {
    if (operand.is_written() && operand.footprint && operand.footprint->overlaps_itself())
      throw StatusError(HONE_INVALID_ARGUMENT,
                        formatted("the stride of {} makes the batch's results overlap", operand.name));
  }
  known.has_work = !writes_nothing(known.operands);
  if (known.has_work && family.policy.is_tuned) known.count = engine_.tally_.count_of(device(), family, known.problem);
  if (engine_.log_.is_open() && family.policy.is_tuned)
    known.log_line = formatted("hone {} precision={} {}\n", family.name, name(precision()),
                               family.routine->describe(known.problem).text());
  // This call's queued schedules and refusals point to known problems.
  const bool is_in_use = !state_->queued.empty() || !refusals_.empty();
  if (state_->problems.all().size() >= kMaxKnownProblems && !is_in_use) state_->problems.clear();
  return state_->problems.add(std::move(known));
}

// While the process exits, the driver's compiler may be gone, so a kernel that has run is better than a faster one.
bool Submission::reuse_kernels(const Family& family, KnownProblem& known) {
  for (const KnownProblem& other : state_->problems.all()) {
    if (other.family != &family || !other.has_run) continue;
    auto schedule = family.schedule(device_for(known), known.problem, Config::parse(other.config));
    const auto has_run = [&](const Launch& launch) {
      return std::ranges::any_of(other.schedule->schedule.launches, [&](const Launch& old) {
        return old.program == launch.program && old.kernel == launch.kernel;
      });
    };
    if (!schedule || !std::ranges::all_of(schedule->launches, has_run)) continue;
    known.config = other.config;
    known.schedule = state_->launcher.prepare(std::move(*schedule), precision());
    return true;
  }
  return false;
}

void Submission::choose_schedule(const Family& family, KnownProblem& known, Occasion occasion) {
  const auto is_cached = [&](const ProgramSource& program) {
    return occasion == Occasion::ahead_of_time || state_->device->programs.is_cached(program);
  };
  const std::shared_ptr<const Selector> selector = engine_.selector();
  const auto substitute = [&](Choice& choice) {
    engine_.substitutes_.consider(family, selector->with_speeds(family, device_for(known)), known.problem, choice,
                                  is_cached);
  };
  if (!is_thread_ending() || refusals_.contains(&known) || !reuse_kernels(family, known))
    refusals_[&known].choose(*selector, family, device_for(known), state_->launcher, known, substitute);
  state_->has_new_buffers = state_->has_new_buffers || known.schedule->schedule.scratch_bytes > 0;
}

KnownProblem& Submission::compiled(const Family& family, const Problem& problem) {
  state_->queued.clear();
  KnownProblem& known = known_problem(family, problem);
  if (!known.schedule && known.has_work) choose_schedule(family, known, Occasion::ahead_of_time);
  return known;
}

std::string_view Submission::kernel(const Family& family, const Problem& problem) {
  return compiled(family, problem).config;
}

size_t Submission::scratch_bytes(const Family& family, const Problem& problem) {
  const KnownProblem& known = compiled(family, problem);
  return known.schedule ? static_cast<size_t>(known.schedule->schedule.scratch_bytes) : 0;
}

std::string_view Submission::warm(const Family& family, const Problem& problem) {
  KnownProblem& known = compiled(family, problem);
  if (known.is_warm) return known.config;
  for (size_t i = 0; known.schedule && i < known.schedule->kernels.size(); ++i) {
    HeldKernel& held = *known.schedule->kernels[i];
    if (!held.has_run && !std::exchange(held.was_rehearsed, true))
      rehearse(state_->device->programs, family, device_for(known), known.problem, Config::parse(known.config),
               known.schedule->schedule.launches[i].program);
  }
  known.is_warm = true;
  return known.config;
}

void Submission::require(std::span<const BoundOperand> operands) {
  state_->placed.clear();
  for (const auto& [operand, buffer] : operands) place(operand, {buffer, operand.offset});
  require_apart(state_->placed);
}

void Submission::place(const Operand& operand, const Location& location) {
  cl_mem buffer = location.buffer;
  if (operand.extent == 0) return;
  if (buffer == nullptr) throw StatusError(HONE_INVALID_ARGUMENT, formatted("the buffer of {} is null", operand.name));
  const auto is_this = [&](const QueueState::Workspace& workspace) { return workspace.buffer() == buffer; };
  if (std::ranges::any_of(state_->workspaces, is_this)) return;

  const size_t bytes = element_bytes(operand.type);
  const size_t begin = static_cast<size_t>(location.offset) * bytes;
  const size_t end = begin + static_cast<size_t>(operand.extent) * bytes;
  const BufferFacts facts = engine_.known_buffers_.facts_of(buffer, end, state_->recent_buffers);
  if (facts.bytes < end) {
    throw StatusError(
        HONE_BUFFER_TOO_SMALL,
        formatted("the buffer of {} is too small: it has {} bytes, and {} are needed", operand.name, facts.bytes, end));
  }
  state_->placed.push_back(
      {&operand, facts.memory, static_cast<int64_t>(facts.origin + begin), static_cast<int64_t>(facts.origin + end)});
  const auto used = std::ranges::find(state_->used, buffer, &UsedBuffer::buffer);
  if (used == state_->used.end()) {
    state_->used.push_back({buffer, begin, end, operand.is_written(), facts.aligned});
    return;
  }
  *used = {buffer, std::min(begin, used->begin), std::max(end, used->end), used->written || operand.is_written(),
           facts.aligned};
}

void Submission::require_workspace(cl_mem buffer, size_t bytes) {
  const BufferFacts facts = engine_.known_buffers_.facts_of(buffer, bytes, state_->recent_buffers);
  if (facts.bytes < bytes) {
    throw StatusError(HONE_BUFFER_TOO_SMALL,
                      formatted("the workspace is too small: it has {} bytes, and {} are needed", facts.bytes, bytes));
  }
  const auto is_in_it = [&](const PlacedOperand& placed) {
    return placed.memory == facts.memory && std::cmp_less(placed.begin, facts.origin + facts.bytes) &&
           std::cmp_less(facts.origin, placed.end);
  };
  if (std::ranges::any_of(state_->placed, is_in_it))
    throw StatusError(HONE_INVALID_ARGUMENT, "the workspace is also an operand");
  if (cl::Buffer(buffer, true).getInfo<CL_MEM_HOST_PTR>() != nullptr)
    throw StatusError(HONE_INVALID_ARGUMENT, "the workspace was created with CL_MEM_USE_HOST_PTR");
}

void Submission::add(const Family& family, Problem problem, const Scalars& scalars,
                     std::span<const Location> operands) {
  problem.precision = precision();
  KnownProblem& known = known_problem(family, problem);
  if (!known.has_work) return;
  state_->placed.clear();
  for (size_t i = 0; i < known.operands.size(); ++i) place(known.operands[i], operands[i]);
  require_apart(state_->placed);
  if (!known.schedule) choose_schedule(family, known, Occasion::call);
  const int64_t scratch = known.schedule->schedule.scratch_bytes;
  if (const auto lent = state_->launcher.extras().scratch; lent && scratch > 0)
    require_workspace(*lent, static_cast<size_t>(scratch));
  if (state_->launcher.provide_scratch(scratch)) state_->has_new_buffers = true;
  state_->queued.push_back({&*known.schedule, &known, scalars, state_->operands.size(), operands.size()});
  for (const Location& operand : operands) state_->operands.push_back(operand);
}

void Submission::begin_steps(std::string_view routine) { routine_of_steps_ = routine; }

cl_mem Submission::workspace(size_t which, int64_t elements) {
  QueueState::Workspace& workspace = state_->workspaces.at(which);
  if (const size_t bytes = static_cast<size_t>(elements) * element_bytes(precision()); bytes > workspace.bytes) {
    if (workspace.bytes > 0) own_buffers_.push_back(workspace.buffer);
    workspace = {allocate(state_->device->programs.context(), bytes), bytes};
    state_->has_new_buffers = true;
  }
  return workspace.buffer();
}

cl_mem Submission::upload(std::span<std::byte> bytes) {
  return own_buffers_.emplace_back(read_only_copy(state_->device->programs.context(), bytes))();
}

}  // namespace hone
