#include "tuner/spec/guarded_buffer.hpp"

#include <cstring>

#include "kernels/spec/data.hpp"

namespace hone::spec {
namespace {

// A guard zone is a multiple of this, which suits every device's alignment of sub-buffers. A large buffer's has room
// for a few rows.
constexpr int64_t kGuardUnit = 64 << 10, kLargestGuard = 4 << 20, kBytesPerGuardByte = 8;

// A signalling NaN, which spoils a result that reads it and which any arithmetic changes. Each buffer has its own, so
// that a copy from one guard zone to another shows too.
uint64_t guard_word(ElementType type, uint64_t buffer) {
  if (type == ElementType::f64) return 0x7ff5'a5a5'a5a5'a500U + buffer;
  if (type == ElementType::f32) return (0x7fa5'a500U + buffer) * 0x1'0000'0001U;
  return type == ElementType::f16 ? (0x7d01U + buffer) * 0x1'0001'0001'0001U
                                  : (0xa0U + buffer) * 0x0101'0101'0101'0101U;
}

}  // namespace

GuardedBuffer::GuardedBuffer(const Session& session, const Spec& spec, const KernelArgument& argument,
                             const Problem& problem)
    : session_(session),
      argument_(argument),
      data_bytes_(element_count(spec, argument, problem) * element_bytes(argument.type)),
      guard_bytes_(
          std::min(round_up(1 + static_cast<int64_t>(data_bytes_) / kBytesPerGuardByte, kGuardUnit), kLargestGuard)),
      image_(data_bytes_ + 2 * guard_bytes_),
      outer_(allocate(session.context, image_.size())) {
  const uint64_t word = guard_word(argument.type, &argument - spec.arguments.data());
  for (size_t at = 0; at < guard_bytes_; at += sizeof word) {
    std::memcpy(&image_[at], &word, sizeof word);
    std::memcpy(&image_[guard_bytes_ + data_bytes_ + at], &word, sizeof word);
  }
  fill_elements(spec, argument.fill, argument.type, problem, std::span(image_).subspan(guard_bytes_, data_bytes_));
  if (argument.answer && argument.is_checked()) {
    std::vector<std::byte> elements(data_bytes_);
    fill_elements(spec, *argument.answer, argument.type, problem, elements);
    answer_.emplace(argument, std::move(elements));
  }

  const cl_buffer_region region{guard_bytes_, data_bytes_};
  cl_int status = CL_SUCCESS;
  inner_ = outer_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  check(status, "create a sub-buffer");
  if (argument.access != Operand::Access::read) original_ = allocate(session.context, image_.size());
}

void GuardedBuffer::restore(bool is_tainted) const {
  const cl::CommandQueue& queue = session_.queue;
  const bool has_original = original_() != nullptr;
  if (is_tainted) {
    check(queue.enqueueWriteBuffer(outer_, CL_TRUE, 0, image_.size(), image_.data()), "write a buffer");
    if (has_original) check(queue.enqueueCopyBuffer(outer_, original_, 0, 0, image_.size()), "copy a buffer");
  } else if (has_original) {
    check(queue.enqueueCopyBuffer(original_, outer_, 0, 0, image_.size()), "copy a buffer");
  }
}

std::span<const std::byte> GuardedBuffer::read(std::vector<std::byte>& room) const {
  room.resize(std::max(room.size(), image_.size()));
  check(session_.queue.enqueueReadBuffer(outer_, CL_TRUE, 0, image_.size(), room.data()), "read a buffer");
  return std::span(room).first(image_.size());
}

void GuardedBuffer::learn_answer() {
  if (!argument_.is_checked() || argument_.answer) return;
  std::vector<std::byte> room;
  const std::span<const std::byte> data = data_in(read(room));
  answer_.emplace(argument_, std::vector(data.begin(), data.end()));
}

void GuardedBuffer::forget_learnt_answer() {
  if (!argument_.answer) answer_.reset();
}

void GuardedBuffer::judge(tuner::Verdict& verdict, std::vector<std::byte>& room) const {
  const std::span<const std::byte> now = read(room);
  const auto is_unchanged = [&](size_t offset, size_t size) {
    return std::memcmp(&now[offset], &image_[offset], size) == 0;
  };
  const bool is_clean_before = is_unchanged(0, guard_bytes_);
  if (!is_clean_before || !is_unchanged(guard_bytes_ + data_bytes_, guard_bytes_)) {
    verdict = {.fault = formatted("it wrote {} of {}", is_clean_before ? "past the end" : "before the start",
                                  excerpt(argument_.name)),
               .has_strayed = true};
  }
  if (!verdict.fault.empty() && !verdict.is_rounding) return;
  if (argument_.access == Operand::Access::read && !is_unchanged(guard_bytes_, data_bytes_))
    verdict = {.fault = formatted("it changed {}, which is ReadOnly", excerpt(argument_.name))};
  if (answer_) answer_->judge(data_in(now), data_in(image_), verdict);
}

bool GuardedBuffer::is_spoilt_input(std::vector<std::byte>& room) const {
  return argument_.access == Operand::Access::read && std::memcmp(read(room).data(), image_.data(), image_.size()) != 0;
}

std::optional<std::string> GuardedBuffer::weakness() const {
  return answer_ ? std::optional(answer_->weakness(data_in(image_))) : std::nullopt;
}

}  // namespace hone::spec
