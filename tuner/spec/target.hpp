#pragma once

#include "database/spec_references.hpp"
#include "kernels/spec/spec.hpp"
#include "tuner/lab.hpp"
#include "tuner/own_target.hpp"

namespace hone::spec {

/// Tunes the one family that a spec describes.
class SpecTarget final : public tuner::OwnTarget {
 public:
  static constexpr std::string_view kName = "spec";

  explicit SpecTarget(Spec spec);
  /// In a worker, from what worker_briefing() gave.
  static std::unique_ptr<SpecTarget> from_briefing(const Json& briefing);

  [[nodiscard]] const Spec& spec() const { return *spec_; }
  [[nodiscard]] const Family& family() const { return family_; }
  /// Comes before any run. A Runner's device is known only from its replies, so this has a worker get one.
  void identify_device(tuner::LabOptions options, const Problem& problem);

  [[nodiscard]] std::string_view name() const override { return kName; }
  [[nodiscard]] std::span<const Family> families() const override { return {&family_, 1}; }
  [[nodiscard]] Json worker_briefing() const override;
  [[nodiscard]] std::map<std::string, std::string> worker_environment() const override;
  [[nodiscard]] bool compiles_in_runner() const override { return has_runner(); }
  [[nodiscard]] Answers answers() const override;
  [[nodiscard]] std::unique_ptr<tuner::Backend> open(std::string_view device, const DiskCache& cache) const override;
  [[nodiscard]] Reference reference(const Problem& problem) const override { return references_.of(problem); }
  [[nodiscard]] Database valid_part(Database database) const override {
    return references_.valid_part(std::move(database));
  }
  void conclude(tuner::Lab& lab, std::span<tuner::Task> tasks, double deadline) const override;
  [[nodiscard]] double concluding_seconds(const tuner::Lab& lab) const override;
  void label_results(Results& results, const Device& device) const override;

 private:
  [[nodiscard]] bool has_runner() const { return spec_->language == Language::runner; }

  std::shared_ptr<const Spec> spec_;
  Family family_;
  References references_;
  Device runners_device_;
};

}  // namespace hone::spec
