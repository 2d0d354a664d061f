#include "library/tuning/crossovers.hpp"

#include "core/platform/scratch_folder.hpp"
#include "database/store.hpp"
#include "library/host/crossover.hpp"

namespace hone {
namespace {

namespace offload = kernels::offload;
using tuner::Operation;

// The sizes end once the device has won twice in a row, or a call takes this long.
constexpr double kLongestMicroseconds = 500'000;
// Or the device is this far behind, and a larger size would not help: its time no longer goes to starting a call.
constexpr double kHopelessSpeedup = 0.5, kLeastProgress = 1.1, kSteadyMicroseconds = 10'000;
constexpr double kQuickMicroseconds = 50'000;

struct Subjects {
  /// Any of the library's functions, which shows how it spells them.
  host::CalledFunction example;
  std::set<std::pair<std::string_view, Precision>> routines;
};

std::vector<Subjects> by_library(const CrossoverOptions& options) {
  std::map<std::tuple<Path, std::string_view, bool>, Subjects> libraries;
  for (const host::CalledFunction& called : options.functions) {
    const host::Function function(called.name);
    libraries.try_emplace({called.library, function.spelling.prefix, function.spelling.is_wide}, Subjects{called, {}})
        .first->second.routines.emplace(function.routine->name, function.precision);
  }
  std::vector<Subjects> all;
  all.reserve(libraries.size());
  for (const auto& entry : libraries) all.push_back(entry.second);
  if (!all.empty()) return all;
  Subjects& system = all.emplace_back(Subjects{{"dgemm_", host::kSystemBlas}, {}});
  for (const host::HostRoutine& routine : host::routines()) {
    for (const Precision precision : options.precisions) system.routines.emplace(routine.name, precision);
  }
  return all;
}

class CrossoverRun {
 public:
  CrossoverRun(const CrossoverOptions& options, const Subjects& subjects, const tuner::Observer& observer)
      : options_(options), target_(target_for(subjects.example)), lab_(lab_options()) {
    lab_.on_failure = observer.failure;
    lab_.open_journal(folder_.path() / "journal.jsonl", {});
    // The family lists its routines by how likely they are to gain.
    for (const std::string_view name : split(offload::family().routine->fields()[offload::kOperation].labels)) {
      for (const Precision precision : host::kBlasPrecisions) {
        if (subjects.routines.contains({name, precision})) order_.emplace_back(&host::routine_named(name), precision);
      }
    }
    if (!lab_.device().has_fp64) std::erase_if(order_, [](const auto& each) { return needs_fp64(each.second); });
  }

  void run(double seconds, Crossovers& crossovers) {
    crossovers.device = lab_.device().identity;
    const TuningRun run{.date = date_of(std::chrono::system_clock::now()), .budget_seconds = options_.budget_seconds};
    try {
      for (const auto& [routine, precision] : order_) {
        const Config blas = lab_.current(offload::family(), {precision});
        if (blas[routine->name] == 0) continue;
        if (lab_.seconds() > seconds && !crossovers.found.empty()) {
          crossovers.left.emplace_back(routine->blas_name(precision));
        } else if (auto found =
                       climb(*routine, precision, {offload::Blas{blas["blas"]}, blas["threads"], blas["file_bytes"]})) {
          crossovers.found.push_back(std::move(*found));
        }
      }
    } catch (const tuner::Interrupted&) {
      Store(options_.out).merge(lab_.logbook().as_run(run));
      throw;
    }
    Store(options_.out).merge(lab_.logbook().as_run(run));
  }

 private:
  [[nodiscard]] std::shared_ptr<const tuner::Target> target_for(const host::CalledFunction& example) const {
    Json databases = Json::array();
    for (const Path& folder : options_.databases) databases.push_back(utf8(absolute(folder)));
    return blas_target_from({{"library", utf8(example.library)},
                             {"function", example.name},
                             {"built_in", options_.uses_built_in},
                             {"databases", databases}});
  }

  // The kernels are compiled where the program will look for them.
  [[nodiscard]] tuner::LabOptions lab_options() const {
    tuner::LabOptions lab = options_.lab;
    lab.target = target_.get();
    lab.work_folder = folder_.path();
    lab.builders = 1;
    lab.cache_folder = DiskCache::for_user().folder();
    lab.warms_library = !lab.cache_folder.empty();
    return lab;
  }

  // The host's time and the device's.
  std::optional<std::array<double, 2>> race(const Problem& problem, bool is_quick) {
    const std::vector<Config> places = {{std::string(offload::kOnHost), {}}, {std::string(offload::kOnDevice), {}}};
    const tuner::PlanGroup group{&offload::family(), "", {{problem}}};
    tuner::Task task = lab_.make_task(group, group.problems.front());
    task.trials->incumbent = offload::kOnHost;
    tuner::Reply reply = lab_.ask(task, lab_.request(Operation::check, offload::family(), problem, {places[1]}));
    tuner::Request racing = lab_.request(Operation::race, offload::family(), problem, places);
    racing.race = {.seconds = 0.05, .min_rounds = is_quick ? 3U : 1U};
    if (!reply.has_failed()) reply = lab_.ask(task, racing);
    if (reply.has_failed()) {
      lab_.record_failure(task, places[1], reply.failure);
      return std::nullopt;
    }
    for (size_t i = 0; i < places.size(); ++i) lab_.confirm(task, places[i], reply.times.medians[i]);
    return std::array{reply.times.medians[0], reply.times.medians[1]};
  }

  std::optional<Crossover> climb(const host::HostRoutine& routine, Precision precision, host::HostKind blas) {
    std::optional<Crossover> found;
    double longest = 0;
    for (const int64_t n : host::crossover_sizes(routine, precision)) {
      const Problem problem = host::offload_problem(routine, precision, blas, n).value();
      const auto times = race(problem, longest < kQuickMicroseconds);
      if (!times) break;
      const auto [on_host, on_device] = *times;
      const std::optional<Crossover> before = found;
      const double speedup = on_host / on_device;
      const bool has_won_before = before && before->size;
      const std::optional<int64_t> size = speedup <= 1     ? std::nullopt
                                          : has_won_before ? before->size
                                                           : host::crossover_beyond(n);
      found = {std::string(routine.blas_name(precision)),
               formatted("{}, {}", offload::family().routine->value_text(problem, offload::kBlas),
                         counted(blas.threads, "thread")),
               size, n, speedup};
      longest = std::max(on_host, on_device);
      const bool has_stalled = routine.level() < 3 || (before && on_device > kSteadyMicroseconds &&
                                                       speedup <= kLeastProgress * before->speedup);
      if ((size && has_won_before) || longest > kLongestMicroseconds || (has_stalled && speedup < kHopelessSpeedup))
        break;
    }
    return found;
  }

  const CrossoverOptions& options_;
  ScratchFolder folder_;
  std::shared_ptr<const tuner::Target> target_;
  tuner::Lab lab_;
  std::vector<std::pair<const host::HostRoutine*, Precision>> order_;
};

}  // namespace

Crossovers measure_crossovers(const CrossoverOptions& options, const tuner::Observer& observer) {
  make_folder(options.out);
  Crossovers crossovers;
  const std::vector<Subjects> libraries = by_library(options);
  for (const Subjects& subjects : libraries) {
    observer.note(formatted("timing {} against the device", utf8(subjects.example.library.filename())));
    CrossoverRun(options, subjects, observer)
        .run(options.budget_seconds / static_cast<double>(libraries.size()), crossovers);
  }
  if (crossovers.found.empty())
    throw Error("no routine of {} could be timed on both the host and the device",
                utf8(libraries.front().example.library));
  return crossovers;
}

}  // namespace hone
