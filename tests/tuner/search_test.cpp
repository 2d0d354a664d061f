#include <numeric>

#include "tests/support/support.hpp"
#include "tuner/measure/timing.hpp"
#include "tuner/plan.hpp"
#include "tuner/search/replay.hpp"
#include "tuner/search/strategy.hpp"

namespace hone::test {
namespace {

using namespace tuner;

std::vector<Parameter> grid(size_t parameters, size_t values) {
  Parameter parameter{"P", std::vector<int64_t>(values)};
  std::iota(parameter.values.begin(), parameter.values.end(), 1);
  return {parameters, parameter};
}

double mean_fraction(const Landscape& landscape, std::string_view strategy, size_t evaluations, size_t seeds) {
  const std::vector<double> fractions = replay(landscape, {strategy, evaluations, seeds}).fractions;
  return std::reduce(fractions.begin(), fractions.end()) / static_cast<double>(seeds);
}

}  // namespace

TEST_CASE("every strategy visits each allowed point once, and never one that it was told") {
  const Space space(grid(3, 5), [](const Point& point) { return (point[0] + point[1]) % 2 == 0; });
  for (const std::string_view name : kStrategies) {
    const auto strategy = make_strategy(name, space, 1);
    std::set<Point> visited = {{0, 0, 0}};
    strategy->tell({0, 0, 0}, 1);
    for (std::vector<Point> batch; !(batch = strategy->ask(8)).empty();) {
      for (const Point& point : batch) {
        REQUIRE((space.allows(point) && visited.insert(point).second));
        strategy->tell(point, point[2] == 0 ? std::nullopt : std::optional<double>(point[1] + 1));
      }
    }
    CHECK(visited.size() == 65);
  }
}

TEST_CASE("a space of 10^9 combinations is not enumerated") {
  for (const std::string_view name : kStrategies) {
    size_t asked = 0;
    const Space space(grid(9, 10), [&](const Point& point) { return ++asked > 0 && point[0] == point[8]; });
    CHECK(make_strategy(name, space, 1)->ask(8).size() == 8);
    CHECK(asked < 1000);
  }
}

TEST_CASE("guided search beats random search on a landscape with structure") {
  Landscape landscape{grid(5, 6), {}};
  const Space space(landscape.parameters, [](const Point&) { return true; });
  Point point(5);
  do {
    double time = 1;
    for (size_t i = 0; i < point.size(); ++i) time += 0.2 * std::abs(point[i] - static_cast<double>(i));
    landscape.times[point] = point[0] == 5 ? std::nullopt : std::optional(time);
  } while (space.advance(point));
  CHECK(mean_fraction(landscape, "guided", 80, 6) > 0.95);
  CHECK(mean_fraction(landscape, "random", 80, 6) < 0.8);
}

TEST_CASE("in a replay a failed trial counts as a trial") {
  const Sandbox box;
  const Landscape landscape = Landscape::read(box.write("l.csv", "X,time_ms\n1,\n2,4\n3,2\n"));
  CHECK(mean_fraction(landscape, "exhaustive", 1, 1) == 0);
  CHECK(mean_fraction(landscape, "exhaustive", 2, 1) == 0.5);
  CHECK(mean_fraction(landscape, "exhaustive", 9, 1) == 1);
  CHECK_MENTIONS(error_of([&] { Landscape::read(box.write("bad.csv", "X,time_ms\n1,fast\n")); }), "bad.csv: line 2");
}

TEST_CASE("guided search nears the optimum of the recorded GEMM landscapes" * doctest::skip(lacks_shared_data())) {
  std::vector<double> fractions;
  for (const Path& file : files_under(shared_data("landscapes"))) {
    if (file.filename().string().starts_with("gemm"))
      fractions.push_back(mean_fraction(Landscape::read(file), "guided", 100, 20));
  }
  CHECK(std::reduce(fractions.begin(), fractions.end()) / static_cast<double>(fractions.size()) >= 0.97);
}

TEST_CASE("one interrupt does not make a quick kernel slow") {
  for (const double interrupt : {100.0, 380.0}) {
    double pending = interrupt;
    const Timed call = [&](size_t calls) { return 12 + std::exchange(pending, 0) / static_cast<double>(calls); };
    CHECK(time_adaptively(call, 12, 12) == 12);
  }
}

TEST_CASE("rivals in a race take turns") {
  std::string order;
  const std::array<Timed, 2> calls = {timed([&] { order += 'a'; }, [] {}), timed([&] { order += 'b'; }, [] {})};
  race(calls, {0, 4, 4, false});
  CHECK(order == "abbaabba");
}

TEST_CASE("a plan spends its budget where calls times time is, and clusters a long workload") {
  std::vector<workload::Item> items = {{&gemm_family(), gemm_problem("m=100 n=100 k=4000"), "", 1'000'000}};
  for (int i = 0; i < 500; ++i)
    items.push_back({&gemm_family(), gemm_problem(formatted("m={} n=3000 k={}", 3000 + i, 64 + i % 100))});
  const TuningPlan plan = make_plan(made_up_gpu(), items);
  REQUIRE(plan.size() == 2);
  const PlanGroup& large = plan[0];
  CHECK(large.name() == "gemm_f32_NN_large");
  CHECK(std::ranges::count_if(large.problems, [](const PlannedProblem& planned) { return planned.share > 0; }) <= 8);
  CHECK(plan[1].share() > 3 * large.share());
  // Only the small result has a k that is deep enough to split.
  CHECK(large.spaces.at("tiled").back().values.size() == 1);
  CHECK(plan[1].spaces.at("tiled").back().values.size() > 1);
}

}  // namespace hone::test
