// What a run takes on for its budget. No device is needed.
#include <deque>

#include "tests/support/devices.hpp"
#include "tests/support/support.hpp"
#include "tuner/admission.hpp"
#include "tuner/favourites.hpp"

namespace hone::test {
namespace {

using namespace tuner;

// GEMMs whose plan allows every kernel.
class Tasks {
 public:
  Task& add(const std::string& settings, double share) {
    const Problem problem = gemm_problem(settings);
    PlanGroup& group = groups_.emplace_back(PlanGroup{&gemm_family()});
    for (const Solver* solver : gemm_family().solvers)
      group.spaces[std::string(solver->name())] = solver->parameters(device, problem);
    return all.emplace_back(Task{&group, problem, share, nullptr, gemm_family().fallbacks(device, problem).front()});
  }

  [[nodiscard]] std::vector<bool> admitted() const {
    std::vector<bool> each;
    for (const Task& task : all) each.push_back(!task.is_postponed);
    return each;
  }

  Device device = made_up_gpu();
  std::vector<Task> all;

 private:
  std::deque<PlanGroup> groups_;
};

}  // namespace

TEST_CASE_FIXTURE(Tasks,
                  "a unit's incumbents count against the budget, and a small unit takes what a large one cannot use") {
  add("m=512 n=512 k=512", 0.6);
  add("m=2048 n=2048 k=512 transa=T", 0.3);
  for (const char* sizes : {"m=16 n=16", "m=4096 n=1", "m=4096 n=16"}) add(formatted("{} k=512 transa=T", sizes), 0);
  add("m=512 n=512 k=512 transb=T", 0.1);
  Admission admission(all);
  CHECK(admitted() == std::vector{true, false, false, false, false, false});
  admission.allow(7);
  CHECK(admitted() == std::vector{true, false, false, false, false, true});
  admission.allow(30);
  CHECK(admitted() == std::vector(6, true));
}

TEST_CASE_FIXTURE(Tasks, "favourites are estimated to beat what is known, and a smaller limit keeps the most useful") {
  for (const int n : {2, 12, 40, 90, 140, 300, 700, 2000}) add(formatted("m=4096 n={} k=4096 transa=T", n), 0);
  std::vector<Task*> tasks;
  std::vector<Config> known;
  for (Task& task : all) {
    tasks.push_back(&task);
    known.push_back(task.incumbent.value());
  }
  const auto estimate = [&](const Task& task, const Config& config) {
    return gemm_family().estimate(device, task.problem, config).value_or(HUGE_VAL);
  };
  const std::vector<Config> found = favourites(device, tasks, known, 12);
  REQUIRE(found.size() >= 2);
  for (const Config& config : found) {
    CHECK(std::ranges::any_of(all, [&](const Task& task) {
      return std::ranges::all_of(known,
                                 [&](const Config& other) { return estimate(task, config) < estimate(task, other); });
    }));
  }
  CHECK(favourites(device, tasks, known, 1) == std::vector{found.front()});
  known.insert(known.end(), found.begin(), found.end());
  CHECK(favourites(device, tasks, known, 12).empty());
}

}  // namespace hone::test
