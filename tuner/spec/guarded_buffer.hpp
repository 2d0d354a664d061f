#pragma once

#include "tuner/spec/comparison.hpp"

namespace hone::spec {

/// One of a spec's buffers on the device, between two guard zones, with what it holds before and after a right call.
class GuardedBuffer {
 public:
  GuardedBuffer(const Session& session, const Spec& spec, const KernelArgument& argument, const Problem& problem);

  /// The part between the guard zones.
  [[nodiscard]] cl_mem handle() const { return inner_(); }
  [[nodiscard]] size_t bytes() const { return image_.size(); }

  /// Gives it back its content: all of it, or only what a right kernel may have changed.
  void restore(bool is_tainted) const;
  /// Takes what the device holds now as the answer, unless the spec has one.
  void learn_answer();
  void forget_learnt_answer();
  /// Looks at the guard zones, at an input that has to stay as it was, and at an output if there is an answer.
  /// `room` is kept from call to call, as allocating it takes longer than the transfer.
  void judge(tuner::Verdict& verdict, std::vector<std::byte>& room) const;
  /// Whether it is only read, and yet differs from what it was given.
  [[nodiscard]] bool is_spoilt_input(std::vector<std::byte>& room) const;
  /// As Answer::weakness; null if it has no answer.
  [[nodiscard]] std::optional<std::string> weakness() const;

 private:
  [[nodiscard]] std::span<const std::byte> data_in(std::span<const std::byte> image) const {
    return image.subspan(guard_bytes_, data_bytes_);
  }
  std::span<const std::byte> read(std::vector<std::byte>& room) const;

  const Session& session_;
  const KernelArgument& argument_;
  size_t data_bytes_, guard_bytes_;
  /// With the guard zones.
  std::vector<std::byte> image_;
  std::optional<Answer> answer_;
  cl::Buffer outer_, inner_;
  /// For a buffer that the kernel writes, as a copy on the device is quicker than a transfer.
  cl::Buffer original_;
};

}  // namespace hone::spec
