#include "database/timings.hpp"

#include "core/error.hpp"
#include "database/table_builder.hpp"

namespace hone {
namespace {

// Another tuner's problem may have more arguments than Hone's description of it, or other ones.
void describe(Timing& timing, const Routine& routine, Precision precision) {
  Settings known;
  const Settings given = Settings::parse(timing.problem);
  for (const auto& [name, value] : given.entries()) {
    if (routine.find_field(name)) known.set(name, value);
  }
  try {
    const Problem problem = routine.parse(precision, known);
    timing.flops = routine.flops(problem);
    timing.bytes = routine.bytes(problem);
    timing.computed_in = routine.computed_in(problem);
    if (routine.axes().size() <= timing.sizes.size()) timing.sizes = routine.sizes(problem);
    timing.variant = routine.variant(problem);
    if (!routine.brief(problem).empty()) timing.name = routine.brief(problem);
  } catch (const Error&) {
    timing.flops = timing.bytes = 0;
  }
}

}  // namespace

const Family* describing(const Results& results, std::span<const Family> families) {
  const auto family = std::ranges::find_if(families, [&](const Family& each) {
    return results.origin.is_library() ? each.name == results.subject.family : serves(results, each);
  });
  return family != families.end() ? &*family : nullptr;
}

std::vector<Timing> timings(const Results& results, std::span<const Family> families) {
  const Family* family = describing(results, families);
  std::vector<Timing> all;
  for (const Ranking& ranking : rankings_of(results)) {
    const Trials& trials = results.problems.find(ranking.problem)->second;
    const Outcome& best = trials.outcomes.find(ranking.winner())->second;
    if (trials.scores || !best.has_time()) continue;
    Timing& timing = all.emplace_back(Timing{ranking.problem, ranking.winner(), &trials, best.microseconds});
    timing.name = ranking.problem.empty() ? "the one problem" : ranking.problem;
    if (const auto before = trials.outcomes.find(trials.incumbent); before != trials.outcomes.end())
      timing.before = before->second.microseconds;
    if (family != nullptr) describe(timing, *family->routine, results.subject.precision);
  }
  return all;
}

}  // namespace hone
