#include "spec/tuning/target.hpp"

#include "spec/family.hpp"
#include "spec/tuning/examiner.hpp"

namespace hone::spec {

SpecTarget::SpecTarget(Spec spec)
    : OwnTarget({}, {}), spec_(std::make_shared<const Spec>(std::move(spec))), family_(family_of(spec_)) {}

// Workers get the texts themselves, so that an edit during a run cannot mix two kernels' times.
Json SpecTarget::worker_briefing() const { return {{"file", spec_->file.string()}, {"texts", spec_->texts}}; }

std::unique_ptr<SpecTarget> SpecTarget::from_briefing(const Json& briefing) {
  return std::make_unique<SpecTarget>(
      read_spec(path_from_utf8(text_member(briefing, "file")), member(briefing, "texts").get<Texts>()));
}

tuner::Target::Answers SpecTarget::answers() const {
  return spec_->is_own_reference() ? Answers::from_default : Answers::from_reference;
}

std::unique_ptr<tuner::Examiner> SpecTarget::examiner(const Session& session, const Device& device,
                                                      const DiskCache& cache, const tuner::Backend& /*backend*/) const {
  return std::make_unique<SpecExaminer>(session, device, cache, *spec_);
}

// With no traits recorded, a winner serves any other device, where it is a better guess than the first listed values.
void SpecTarget::label_results(Results& results, const Device& /*device*/) const { results.origin = Origin::spec(); }

}  // namespace hone::spec
