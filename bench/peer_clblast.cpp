#include "bench/peer.hpp"
#include "clblast/families.hpp"
#include "clblast/tuning/calls.hpp"
#include "database/defaults.hpp"

namespace hone::bench {

Peer clblast_peer(const Stage& stage, const Database& tuned) {
  struct Override {
    Subject subject;
    Settings shipped, best;
  };
  std::vector<Override> overrides;
  for (const auto& [subject, results] : tuned.results()) {
    const auto best = results.origin == clblast_origin() && subject.device == stage.device.identity
                          ? best_parameters(std::array{&results})
                          : std::nullopt;
    if (best)
      overrides.push_back(
          {subject, tuner::clblast::retrieve_parameters(stage.session.device(), subject.family, subject.precision),
           *best});
  }
  return [stage, overrides](const workload::Item& item) -> tuner::Timed {
    const auto apply = [stage, overrides](Settings Override::*which) {
      for (const Override& each : overrides)
        tuner::clblast::override_parameters(stage.session.device(), each.subject.family, each.subject.precision,
                                            each.*which);
    };
    apply(&Override::best);
    // Overrides are global, so they are undone when the last copy of the function goes.
    const std::shared_ptr<void> restorer(nullptr, [apply](void*) { apply(&Override::shipped); });
    const Bindings bindings = stage.workbench.bind(item.routine(), item.problem);
    if (tuner::clblast::call(item.routine(), item.problem, bindings, stage.session.queue()) != 0) return {};
    return stage.workbench.timed(item.routine(), item.problem, [stage, &item, restorer](const Bindings& rotated) {
      check(tuner::clblast::call(item.routine(), item.problem, rotated, stage.session.queue()), "call CLBlast");
    });
  };
}

}  // namespace hone::bench
