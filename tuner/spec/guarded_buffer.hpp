#pragma once

#include "tuner/spec/comparison.hpp"
#include "tuner/spec/kernel_api.hpp"

namespace hone::spec {

/// One of a spec's buffers on the device, between two guard zones, with what it holds before and after a right call.
class GuardedBuffer {
 public:
  GuardedBuffer(KernelApi& api, const Spec& spec, const KernelArgument& argument, const Problem& problem);

  [[nodiscard]] const KernelArgument& argument() const { return argument_; }
  [[nodiscard]] DeviceBuffer* handle() const { return used_.get(); }
  [[nodiscard]] size_t bytes() const { return image_.size(); }

  /// Gives it back its content: all of it, or only what a right kernel may have changed.
  void restore(bool is_tainted) const;
  /// Takes what the device holds now as the answer, unless the spec has one.
  void learn_answer();
  void forget_learnt_answer();
  /// Looks at the guard zones, at an input that has to stay as it was, and at an output if there is an answer.
  /// `room` is kept from call to call, as allocating it takes longer than the transfer.
  void judge(tuner::Verdict& verdict, std::vector<std::byte>& room);
  /// Whether it is only read, and yet differs from what it was given.
  [[nodiscard]] bool is_spoilt_input(std::vector<std::byte>& room) const;
  /// As Answer::weakness; null if it has no answer.
  [[nodiscard]] std::optional<std::string> weakness() const;
  /// What lies between the guard zones now.
  std::span<const std::byte> data(std::vector<std::byte>& room) const { return data_in(read(room)); }

 private:
  [[nodiscard]] std::span<const std::byte> data_in(std::span<const std::byte> image) const {
    return image.subspan(layout_.part_offset, layout_.part_bytes);
  }
  std::span<const std::byte> read(std::vector<std::byte>& room) const;
  [[nodiscard]] bool is_known_to_pass() const;

  KernelApi& api_;
  const KernelArgument& argument_;
  DeviceBuffer::Layout layout_;
  /// With the guard zones.
  std::vector<std::byte> image_;
  std::optional<Answer> answer_;
  /// A large buffer is compared on the device with content that is known to pass, which mostly spares the transfer.
  bool compares_on_device_;
  /// Whether the reference left such a buffer as it was. Its answer is then only worked out at need.
  bool is_own_answer_ = false;
  /// The last two may be null. They are copies from before the call, and from after the last one that passed.
  std::unique_ptr<DeviceBuffer> used_, original_, accepted_;
};

}  // namespace hone::spec
