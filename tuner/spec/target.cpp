#include "tuner/spec/target.hpp"

#include <algorithm>

#include "kernels/spec/family.hpp"
#include "tuner/spec/backend.hpp"
#include "tuner/spec/size_checks.hpp"

namespace hone::spec {

namespace {

// So many configurations that agree with each other, and none with the default, put the default in doubt.
constexpr size_t kDissenters = 4;

// Faults agree if they name the same element, and the same first digits for it.
void require_agreement_with_default(const tuner::Task& task) {
  constexpr size_t kComparedCharacters = 5;
  std::map<std::string_view, size_t> dissenters;
  size_t agreeing = 0;
  for (const auto& [config, outcome] : task.trials->outcomes) {
    agreeing += outcome.has_time() ? 1 : 0;
    const std::string_view fault = outcome.failure;
    const size_t value = fault.rfind(" is ", fault.rfind(", not "));
    if (outcome.standing == Standing::wrong && contains(fault, ", not ") && !fault.ends_with(kUntouched))
      ++dissenters[fault.substr(0, value + std::string_view(" is ").size() + kComparedCharacters)];
  }
  for (const auto& [fault, count] : dissenters) {
    if (count < kDissenters || agreeing > 1) continue;
    throw Error(
        "at {}, {} configurations agree with each other and none with the default, whose outputs are the only answers. "
        "Correct the Default, or give a reference",
        task.routine().brief(task.problem), count);
  }
}

}  // namespace

SpecTarget::SpecTarget(Spec spec)
    : OwnTarget({}, {}),
      spec_(std::make_shared<const Spec>(std::move(spec))),
      family_(family_of(spec_)),
      references_(spec_, family_) {}

// Workers get the texts themselves, so that an edit during a run cannot mix two kernels' times.
Json SpecTarget::worker_briefing() const { return {{"file", spec_->file.string()}, {"texts", spec_->texts}}; }

std::unique_ptr<SpecTarget> SpecTarget::from_briefing(const Json& briefing) {
  return std::make_unique<SpecTarget>(
      read_spec(path_from_utf8(text_member(briefing, "file")), member(briefing, "texts").get<Texts>()));
}

tuner::Target::Answers SpecTarget::answers() const {
  return spec_->is_own_reference() ? Answers::from_default : Answers::from_reference;
}

std::unique_ptr<tuner::Backend> SpecTarget::open(std::string_view device, const DiskCache& cache) const {
  return std::make_unique<SpecBackend>(device, cache, *spec_);
}

void SpecTarget::conclude(tuner::Lab& lab, std::span<tuner::Task> tasks, double deadline) const {
  if (spec_->is_own_reference()) std::ranges::for_each(tasks, require_agreement_with_default);
  check_at_other_sizes(lab, *spec_, tasks, deadline);
}

double SpecTarget::concluding_seconds(const tuner::Lab& lab) const { return size_check_seconds(lab, *spec_); }

// With no traits recorded, a winner serves any other device, where it is a better guess than the first listed values.
void SpecTarget::label_results(Results& results, const Device& /*device*/) const { results.origin = Origin::spec(); }

}  // namespace hone::spec
