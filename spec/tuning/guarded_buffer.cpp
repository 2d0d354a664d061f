#include "spec/tuning/guarded_buffer.hpp"

#include <cstring>

#include "spec/data.hpp"

namespace hone::spec {
namespace {

// A guard zone is a multiple of this, which suits every device's alignment of sub-buffers. A large buffer's has room
// for a few rows.
constexpr int64_t kGuardUnit = 64 << 10, kLargestGuard = 4 << 20, kBytesPerGuardByte = 8;
constexpr size_t kSampledStretches = 16, kStretchBytes = 16 << 10;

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
    answer_.resize(data_bytes_);
    fill_elements(spec, *argument.answer, argument.type, problem, answer_);
    answers_magnitude_ = mean_magnitude(argument.type, answer_);
  }
  const cl_buffer_region region{guard_bytes_, data_bytes_};
  cl_int status = CL_SUCCESS;
  inner_ = outer_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  check(status, "create a sub-buffer");
  if (argument.access == Operand::Access::in_place) original_ = allocate(session.context, image_.size());
}

std::vector<GuardedBuffer::Stretch> GuardedBuffer::data_stretches(Coverage coverage) const {
  if (coverage == Coverage::whole || data_bytes_ <= 2 * kSampledStretches * kStretchBytes)
    return {{guard_bytes_, data_bytes_}};
  // Evenly spaced, with both ends.
  std::vector<Stretch> stretches;
  const size_t element = element_bytes(argument_.type);
  for (size_t i = 0; i < kSampledStretches; ++i)
    stretches.push_back({guard_bytes_ + (data_bytes_ - kStretchBytes) / element * i / (kSampledStretches - 1) * element,
                         kStretchBytes});
  return stretches;
}

void GuardedBuffer::restore(Coverage coverage) const {
  const cl::CommandQueue& queue = session_.queue;
  const auto write = [&](Stretch stretch) {
    check(queue.enqueueWriteBuffer(outer_, CL_TRUE, stretch.offset, stretch.size, &image_[stretch.offset]),
          "write a buffer");
  };
  const bool has_original = original_() != nullptr;
  if (coverage == Coverage::whole) {
    write({0, image_.size()});
    if (has_original) check(queue.enqueueCopyBuffer(outer_, original_, 0, 0, image_.size()), "copy a buffer");
  } else if (has_original) {
    check(queue.enqueueCopyBuffer(original_, outer_, 0, 0, image_.size()), "copy a buffer");
  } else if (argument_.is_checked()) {
    // An earlier kernel's right answer may still be there.
    std::ranges::for_each(data_stretches(coverage), write);
  }
}

std::vector<std::byte> GuardedBuffer::read(Stretch stretch) const {
  std::vector<std::byte> bytes(stretch.size);
  check(session_.queue.enqueueReadBuffer(outer_, CL_TRUE, stretch.offset, stretch.size, bytes.data()), "read a buffer");
  return bytes;
}

bool GuardedBuffer::is_unchanged(Stretch stretch) const {
  return std::memcmp(read(stretch).data(), &image_[stretch.offset], stretch.size) == 0;
}

void GuardedBuffer::learn_answer() {
  if (!argument_.is_checked() || argument_.answer) return;
  answer_ = read({guard_bytes_, data_bytes_});
  answers_magnitude_ = mean_magnitude(argument_.type, answer_);
}

void GuardedBuffer::judge(Coverage coverage, tuner::Verdict& verdict) const {
  const size_t watched = coverage == Coverage::whole ? guard_bytes_ : static_cast<size_t>(kGuardUnit);
  const bool is_clean_before = is_unchanged({guard_bytes_ - watched, watched});
  if (!is_clean_before || !is_unchanged({guard_bytes_ + data_bytes_, watched})) {
    verdict.fault =
        concat("it wrote ", is_clean_before ? "past the end" : "before the start", " of ", excerpt(argument_.name));
    verdict.has_strayed = true;
  }
  if (!verdict.fault.empty()) return;
  if (argument_.access == Operand::Access::read && coverage == Coverage::whole &&
      !is_unchanged({guard_bytes_, data_bytes_}))
    verdict.fault = concat("it changed ", excerpt(argument_.name), ", which is ReadOnly");
  if (answer_.empty()) return;
  Comparison comparison(argument_, answer_, answers_magnitude_);
  for (const Stretch stretch : data_stretches(coverage))
    comparison.judge(stretch.offset - guard_bytes_, read(stretch), verdict);
}

}  // namespace hone::spec
