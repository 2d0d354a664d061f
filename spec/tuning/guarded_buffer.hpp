#pragma once

#include "spec/tuning/comparison.hpp"

namespace hone::spec {

/// How much of a buffer is restored before a run, and looked at after it.
enum class Coverage : uint8_t { sample, whole };

/// One of a spec's buffers on the device, between two guard zones, with what it holds before and after a right call.
class GuardedBuffer {
 public:
  GuardedBuffer(const Session& session, const Spec& spec, const KernelArgument& argument, const Problem& problem);

  /// The part between the guard zones.
  [[nodiscard]] cl_mem handle() const { return inner_(); }
  [[nodiscard]] size_t bytes() const { return image_.size(); }

  /// A sample is enough for all that a right kernel reads.
  void restore(Coverage coverage) const;
  /// Takes what the device holds now as the answer, unless the spec has one.
  void learn_answer();
  /// Looks at the guard zones, at an input that has to stay as it was, and at an output if there is an answer.
  void judge(Coverage coverage, tuner::Verdict& verdict) const;

 private:
  /// Counts bytes from the start of the first guard zone.
  struct Stretch {
    size_t offset, size;
  };

  [[nodiscard]] std::vector<Stretch> data_stretches(Coverage coverage) const;
  [[nodiscard]] std::vector<std::byte> read(Stretch stretch) const;
  [[nodiscard]] bool is_unchanged(Stretch stretch) const;

  const Session& session_;
  const KernelArgument& argument_;
  size_t data_bytes_, guard_bytes_;
  /// With the guard zones.
  std::vector<std::byte> image_;
  std::vector<std::byte> answer_;
  double answers_magnitude_ = 0;
  cl::Buffer outer_, inner_;
  /// For a buffer that is updated in place, as a copy on the device is quicker than a transfer.
  cl::Buffer original_;
};

}  // namespace hone::spec
