#pragma once

#include "tuner/target.hpp"

namespace hone::tuner {

/// With "1", PoCL compiles a kernel for its work-group size, as it does in a user's program.
inline constexpr const char* kPoclSpecialization = "POCL_WORK_GROUP_SPECIALIZATION";

/// The target for families whose schedules Hone launches itself.
class OwnTarget : public Target {
 public:
  OwnTarget(std::span<const Family> families, std::span<const Probe> probes) : families_(families), probes_(probes) {}

  [[nodiscard]] std::string_view name() const override { return "hone"; }
  [[nodiscard]] std::span<const Family> families() const override { return families_; }
  [[nodiscard]] std::span<const Probe> probes() const override { return probes_; }
  [[nodiscard]] std::unique_ptr<Backend> open(std::string_view device, const DiskCache& cache) const override;
  [[nodiscard]] std::map<std::string, std::string> worker_environment() const override;
  [[nodiscard]] bool compiles_in_runner() const override { return false; }
  void label_results(Results& results, const Device& device) const override;
  [[nodiscard]] StartingPoints starting_points(const Family& family, const Device& device, const Problem& problem,
                                               const PriorKnowledge& prior, bool searched) const override;

 private:
  std::span<const Family> families_;
  std::span<const Probe> probes_;
};

}  // namespace hone::tuner
