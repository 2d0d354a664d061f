#include "tuner/spec/guarded_buffer.hpp"

#include <bit>
#include <cstring>

#include "kernels/spec/data.hpp"

namespace hone::spec {
namespace {

// A guard zone is a multiple of this, which suits every device's alignment of sub-buffers. A large buffer's has room
// for a few rows.
constexpr int64_t kGuardUnit = 64 << 10, kLargestGuard = 4 << 20, kBytesPerGuardByte = 8;
constexpr size_t kLeastComparedBytes = 4 << 20, kDeviceBytesPerComparedByte = 12;

// A signalling NaN, which spoils a result that reads it and which any arithmetic changes. Each buffer has its own, so
// that a copy from one guard zone to another shows too.
uint64_t guard_word(ElementType type, uint64_t buffer) {
  if (type == ElementType::f64) return 0x7ff5'a5a5'a5a5'a500U + buffer;
  if (type == ElementType::f32) return (0x7fa5'a500U + buffer) * 0x1'0000'0001U;
  return type == ElementType::f16 ? (0x7d01U + buffer) * 0x1'0001'0001'0001U
                                  : (0xa0U + buffer) * 0x0101'0101'0101'0101U;
}

DeviceBuffer::Layout guarded_layout(int64_t data_bytes) {
  const int64_t guard = std::min(round_up(1 + data_bytes / kBytesPerGuardByte, kGuardUnit), kLargestGuard);
  return {static_cast<size_t>(round_up(data_bytes, 16) + 2 * guard), static_cast<size_t>(guard),
          static_cast<size_t>(data_bytes)};
}

}  // namespace

GuardedBuffer::GuardedBuffer(KernelApi& api, const Spec& spec, const KernelArgument& argument, const Problem& problem)
    : api_(api),
      argument_(argument),
      layout_(
          guarded_layout(element_count(spec, argument, problem) * static_cast<int64_t>(element_bytes(argument.type)))),
      image_(layout_.bytes),
      compares_on_device_(layout_.bytes >= kLeastComparedBytes &&
                          std::cmp_less(kDeviceBytesPerComparedByte * layout_.bytes, api.device().global_bytes)),
      used_(api.allocate(layout_)) {
  const auto word =
      std::bit_cast<std::array<std::byte, 8>>(guard_word(argument.type, &argument - spec.arguments.data()));
  const auto fill_guard = [&](std::span<std::byte> guard) {
    for (size_t at = 0; at < guard.size(); ++at) guard[at] = word.at(at % word.size());
  };
  fill_guard(std::span(image_).first(layout_.part_offset));
  fill_guard(std::span(image_).subspan(layout_.part_offset + layout_.part_bytes));
  fill_elements(spec, argument.fill, argument.type, problem,
                std::span(image_).subspan(layout_.part_offset, layout_.part_bytes));
  if (argument.answer && argument.is_checked()) {
    std::vector<std::byte> elements(layout_.part_bytes);
    fill_elements(spec, *argument.answer, argument.type, problem, elements);
    answer_.emplace(argument, std::move(elements));
  }
  // A copy on the device is quicker than a transfer.
  if (argument.access != Operand::Access::read || compares_on_device_) original_ = api.allocate(layout_);
}

void GuardedBuffer::restore(bool is_tainted) const {
  if (is_tainted) {
    used_->write(image_);
    if (original_) original_->copy_from(*used_);
  } else if (argument_.access != Operand::Access::read) {
    used_->copy_from(*original_);
  }
}

std::span<const std::byte> GuardedBuffer::read(std::vector<std::byte>& room) const {
  room.resize(std::max(room.size(), image_.size()));
  used_->read(std::span(room).first(image_.size()));
  return std::span(room).first(image_.size());
}

void GuardedBuffer::learn_answer() {
  if (!argument_.is_checked() || argument_.answer) return;
  accepted_.reset();
  is_own_answer_ = compares_on_device_ && used_->equals(*original_);
  if (is_own_answer_) return;
  std::vector<std::byte> room;
  const std::span<const std::byte> now = data(room);
  answer_.emplace(argument_, std::vector(now.begin(), now.end()));
}

void GuardedBuffer::forget_learnt_answer() {
  if (argument_.answer) return;
  answer_.reset();
  accepted_.reset();
  is_own_answer_ = false;
}

bool GuardedBuffer::is_known_to_pass() const {
  if (accepted_) return used_->equals(*accepted_);
  return compares_on_device_ && !answer_ && used_->equals(*original_);
}

void GuardedBuffer::judge(tuner::Verdict& verdict, std::vector<std::byte>& room) {
  if (is_known_to_pass()) return;
  const std::span<const std::byte> now = read(room);
  const auto is_unchanged = [&](size_t begin, size_t end) {
    return std::memcmp(&now[begin], &image_[begin], end - begin) == 0;
  };
  const size_t data_end = layout_.part_offset + layout_.part_bytes;
  const bool is_clean_before = is_unchanged(0, layout_.part_offset);
  if (!is_clean_before || !is_unchanged(data_end, layout_.bytes)) {
    verdict = {.fault = formatted("it wrote {} of {}", is_clean_before ? "past the end" : "before the start",
                                  excerpt(argument_.name)),
               .has_strayed = true};
  }
  if (!verdict.fault.empty() && !verdict.is_rounding) return;
  if (argument_.access == Operand::Access::read && !is_unchanged(layout_.part_offset, data_end))
    verdict = {.fault = formatted("it changed {}, which is ReadOnly", excerpt(argument_.name))};
  const std::span<const std::byte> before = data_in(image_);
  if (is_own_answer_ && !answer_) answer_.emplace(argument_, std::vector(before.begin(), before.end()));
  if (answer_) answer_->judge(data_in(now), before, verdict);
  if (!compares_on_device_ || !verdict.fault.empty() || argument_.access == Operand::Access::read) return;
  if (!accepted_) accepted_ = api_.allocate(layout_);
  accepted_->copy_from(*used_);
}

bool GuardedBuffer::is_spoilt_input(std::vector<std::byte>& room) const {
  return argument_.access == Operand::Access::read && !is_known_to_pass() &&
         std::memcmp(read(room).data(), image_.data(), image_.size()) != 0;
}

std::optional<std::string> GuardedBuffer::weakness() const {
  if (is_own_answer_) return formatted("the answers for {} are what it held before the call", excerpt(argument_.name));
  return answer_ ? std::optional(answer_->weakness(data_in(image_))) : std::nullopt;
}

}  // namespace hone::spec
