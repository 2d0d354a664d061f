// The second half of a submission: enqueuing its schedules, and recovering from a refusal.
#include "library/submission.hpp"

namespace hone {
namespace {

constexpr Source kTouch{"kernel void touch(const global uchar* bytes) {}"};

}  // namespace

const UsedBuffer* Submission::written_by(const QueuedSchedule& queued, size_t launch) const {
  for (const Argument& argument : queued.schedule->schedule.launches[launch].arguments) {
    if (argument.kind != Argument::Kind::buffer) continue;
    cl_mem buffer = state_->operands[queued.first_operand + argument.value].buffer;
    for (const UsedBuffer& used : state_->used) {
      if (used.written && (used.buffer == buffer || used.copy() == buffer)) return &used;
    }
  }
  return nullptr;
}

// Whether a launch that the driver may yet refuse follows one that can write the caller's data.
bool Submission::could_stop_halfway() const {
  const auto is_familiar = [](const QueuedSchedule& queued) { return queued.known->has_run; };
  if (!state_->has_new_buffers && std::ranges::all_of(state_->queued, is_familiar)) return false;
  bool written = false;
  for (const QueuedSchedule& queued : state_->queued) {
    const bool has_new_tables = !is_familiar(queued) && !queued.schedule->constants.empty();
    for (size_t launch = 0; launch < queued.schedule->kernels.size(); ++launch) {
      if (written && (state_->has_new_buffers || has_new_tables || !queued.schedule->kernels[launch]->has_run))
        return true;
      written = written || written_by(queued, launch) != nullptr;
    }
  }
  return false;
}

// Misaligned buffers always get a copy. Returns whether there is any.
bool Submission::make_copies(bool of_results) {
  bool any = false;
  for (UsedBuffer& used : state_->used) {
    if (used.aligned && !(of_results && used.written)) continue;
    used.copy = allocate(state_->device->programs.context(), used.end);
    state_->launcher.copy(used.buffer, used.copy(), used.begin, used.end, {.ordered = true});
    for (Location& operand : state_->operands) {
      if (operand.buffer == used.buffer) operand.buffer = used.copy();
    }
    any = true;
  }
  return any;
}

// Makes the driver find memory for each schedule's buffers before anything is written.
void Submission::touch_buffers(Progress& progress) {
  Launcher& launcher = state_->launcher;
  const ReadySchedule touch = launcher.prepare({{{{{kTouch}, ""}, "touch", 1, 1, {Argument::buffer(0)}}}}, precision());
  std::set<cl_mem> touched;
  for (const QueuedSchedule& queued : state_->queued) {
    progress.current = &queued;
    std::vector<cl_mem> buffers = {queued.schedule->schedule.scratch_bytes > 0 ? launcher.scratch() : nullptr};
    for (size_t i = 0; i < queued.operands; ++i) buffers.push_back(state_->operands[queued.first_operand + i].buffer);
    for (const cl::Buffer& table : queued.schedule->constants) buffers.push_back(table());
    for (cl_mem buffer : buffers) {
      if (touched.insert(buffer).second) launcher.enqueue(touch, 0, std::array{Location{buffer}}, {}, {});
    }
  }
}

void Submission::launch_all(Progress& progress, bool has_copies, cl_event* done) {
  const std::vector<QueuedSchedule>& all = state_->queued;
  const auto is_copied_back = [](const UsedBuffer& used) { return used.written && used.copy() != nullptr; };
  auto copies_left = has_copies ? std::ranges::count_if(state_->used, is_copied_back) : 0;
  for (const QueuedSchedule& queued : all) {
    progress.current = &queued;
    const size_t launches = queued.schedule->kernels.size();
    const bool ordered =
        has_copies || !routine_of_steps_.empty() || launches > 1 || queued.schedule->schedule.scratch_bytes > 0;
    const auto operands = std::span(state_->operands).subspan(queued.first_operand, queued.operands);
    for (size_t launch = 0; launch < launches; ++launch) {
      const bool is_last = &queued == &all.back() && launch + 1 == launches && copies_left == 0;
      state_->launcher.enqueue(*queued.schedule, launch, operands, queued.scalars, {ordered, is_last ? done : nullptr});
      if (const UsedBuffer* written = is_last ? nullptr : written_by(queued, launch)) {
        progress.copy_is_in_use |= written->copy() != nullptr;
        progress.data_is_written |= written->copy() == nullptr;
      }
    }
  }
  progress.current = nullptr;
  for (const UsedBuffer& used : state_->used) {
    if (!is_copied_back(used)) continue;
    state_->launcher.copy(used.copy(), used.buffer, used.begin, used.end, {true, --copies_left == 0 ? done : nullptr});
    progress.data_is_written = true;
  }
}

// Call it while handling the failure. Throws unless something else is left to try.
void Submission::recover(const OpenClError& failure, const Progress& progress) {
  if (failure.is_out_of_memory()) {
    state_->launcher.drop_scratch();
    state_->workspaces = {};
  }
  if (progress.data_is_written) {
    throw StatusError(
        failure.is_out_of_memory() ? HONE_OUT_OF_MEMORY : HONE_OPENCL_ERROR,
        formatted("{}. The call stopped halfway, so its output may be partly overwritten", failure.what()));
  }
  if (failure.is_out_of_memory() && protects_data_ && has_room_for_copies_ && !progress.copy_is_in_use) {
    has_room_for_copies_ = false;
    return;
  }
  if (progress.current == nullptr || is_callers_fault(failure)) throw;
  KnownProblem* known = progress.current->known;
  const Schedule& schedule = known->schedule->schedule;
  if (failure.is_out_of_memory() && schedule.scratch_bytes == 0 && schedule.constants.empty()) throw;
  refusals_[known].add(known->config, failure);
  known->drop_schedule();
}

void Submission::note_success() {
  std::string lines;
  const bool logs = engine_.log_.is_open();
  if (logs && !routine_of_steps_.empty())
    lines = formatted("# hone {} precision={}\n", routine_of_steps_, name(precision()));
  for (const QueuedSchedule& queued : state_->queued) {
    queued.known->has_run = true;
    if (queued.known->count != nullptr) engine_.tally_.add_call(*queued.known->count);
    if (logs) lines += queued.known->log_line;
  }
  state_->has_new_buffers = false;
  if (logs) engine_.log_.write(lines);
}

bool Submission::enqueue(cl_event* done) {
  if (state_->queued.empty()) {
    if (done != nullptr) state_->launcher.enqueue_marker(done);
    return true;
  }
  protects_data_ = could_stop_halfway();
  Progress progress;
  try {
    const bool has_copies = make_copies(protects_data_ && has_room_for_copies_);
    if (protects_data_ && !has_room_for_copies_) touch_buffers(progress);
    launch_all(progress, has_copies, done);
  } catch (const OpenClError& failure) {
    for (UsedBuffer& used : state_->used) used.copy = cl::Buffer();
    recover(failure, progress);
    return false;
  }
  state_->used.clear();
  note_success();
  return true;
}

}  // namespace hone
