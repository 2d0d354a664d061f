#include "tuner/spec/target.hpp"

#include <algorithm>

#include "core/platform/scratch_folder.hpp"
#include "kernels/spec/commands.hpp"
#include "kernels/spec/defaults.hpp"
#include "kernels/spec/family.hpp"
#include "tuner/spec/backend.hpp"
#include "tuner/spec/runner_backend.hpp"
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
        "Correct the Default or give a reference. If parameters change the output by design, give --unchecked",
        task.routine().brief(task.problem), count);
  }
}

}  // namespace

SpecTarget::SpecTarget(Spec spec)
    : OwnTarget({}, {}),
      spec_(std::make_shared<const Spec>(std::move(spec))),
      family_(family_of(spec_)),
      references_(spec_, family_),
      runners_device_(unseen_device(*spec_, {})) {}

void SpecTarget::identify_device(tuner::LabOptions options, const Problem& problem) {
  if (!has_runner()) return;
  const ScratchFolder folder;
  options.target = this;
  options.work_folder = folder.path();
  options.cache_folder.clear();
  options.builders = 1;
  tuner::Lab lab(std::move(options));
  const tuner::PlanGroup group{&family_};
  tuner::Task task{&group, problem, 0, nullptr};
  std::string first_failure;
  for (const Point& point : scattered_points(*spec_, problem)) {
    const Config config = config_at(*spec_, point);
    tuner::Reply reply = lab.ask(task, lab.request(tuner::Operation::build, family_, problem, {config}));
    if (!reply.has_failed()) reply = lab.ask(task, lab.request(tuner::Operation::identify, family_, problem, {config}));
    if (!reply.has_failed()) {
      runners_device_ = reply.devices.at(0);
      return;
    }
    if (first_failure.empty())
      first_failure = formatted("{}: {}: {}", config.text(), reply.failure.cause, reply.failure.detail);
  }
  throw Error("{}: the Runner answers for none of the first configurations. The first failure was {}",
              utf8(spec_->file), first_failure);
}

// Workers get the texts themselves, so that an edit during a run cannot mix two kernels' times.
Json SpecTarget::worker_briefing() const {
  return {{"file", spec_->file.string()},
          {"texts", spec_->texts},
          {"unchecked", spec_->is_unchecked},
          {"device", identity_json(runners_device_.identity)},
          {"driver", runners_device_.driver}};
}

std::unique_ptr<SpecTarget> SpecTarget::from_briefing(const Json& briefing) {
  Spec spec = read_spec(path_from_utf8(text_member(briefing, "file")), member(briefing, "texts").get<Texts>());
  if (briefing.value("unchecked", false)) leave_unchecked(spec);
  auto target = std::make_unique<SpecTarget>(std::move(spec));
  if (!target->has_runner()) return target;
  target->runners_device_.identity = identity_from(member(briefing, "device"));
  target->runners_device_.driver = text_member(briefing, "driver");
  return target;
}

std::map<std::string, std::string> SpecTarget::worker_environment() const {
  return has_runner() ? std::map<std::string, std::string>() : OwnTarget::worker_environment();
}

tuner::Target::Answers SpecTarget::answers() const {
  if (has_runner()) return Answers::from_host;
  return spec_->is_own_reference() ? Answers::from_default : Answers::from_reference;
}

std::unique_ptr<tuner::Backend> SpecTarget::open(std::string_view device, const DiskCache& cache) const {
  if (has_runner()) return std::make_unique<RunnerBackend>(*spec_, runners_device_, device, cache);
  return std::make_unique<SpecBackend>(*spec_, device, cache);
}

void SpecTarget::conclude(tuner::Lab& lab, std::span<tuner::Task> tasks, double deadline) const {
  if (spec_->is_own_reference()) std::ranges::for_each(tasks, require_agreement_with_default);
  check_at_other_sizes(lab, *spec_, tasks, deadline);
}

double SpecTarget::concluding_seconds(const tuner::Lab& lab) const { return size_check_seconds(lab, *spec_); }

// With no traits recorded, a winner serves any other device, where it is a better guess than the first listed values.
void SpecTarget::label_results(Results& results, const Device& /*device*/) const { results.origin = Origin::spec(); }

}  // namespace hone::spec
