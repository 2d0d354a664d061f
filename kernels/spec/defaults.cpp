#include "kernels/spec/defaults.hpp"

#include "core/error.hpp"
#include "kernels/spec/invocation.hpp"

namespace hone::spec {
namespace {

// In the steps of expressions, so that a costly condition does not make a search any longer.
constexpr int64_t kThoroughSteps = 30'000'000, kCasualSteps = 600'000, kRepairSteps = 12'000;
// Trying a value, and an exception, take as long as so many.
constexpr int64_t kStepsOfATry = 10, kStepsOfAnError = 1500;
constexpr size_t kScatteredPoints = 8;
constexpr double kCountedPoints = 100'000;

// Gives the parameters their values one by one, and tests each condition as soon as it has all that it needs. From a
// dead end it jumps back to the last parameter that had a part in it.
class Backtracking {
 public:
  Backtracking(const Spec& spec, const std::optional<Problem>& problem)
      : spec_(spec),
        has_sizes_(problem.has_value()),
        scope_(scope_of(spec, {}, problem.value_or(Problem()))),
        conditions_by_last_(spec.parameters.size()) {
    for (const Expression& condition : spec.conditions) {
      if (!has_sizes_ && spec.depends_on_sizes(*condition.term())) continue;
      size_t last = spec.parameters.size() - 1;
      while (last > 0 && !condition.term()->slots[last]) --last;
      conditions_by_last_[last].push_back(&condition);
    }
  }

  std::optional<Point> near(const Point& start, int64_t steps) {
    start_ = point_ = start;
    steps_ = 0;
    most_steps_ = steps;
    return conflict_from(0) ? std::nullopt : std::optional(point_);
  }
  [[nodiscard]] bool gave_up() const { return steps_ >= most_steps_; }
  [[nodiscard]] const std::string& first_error() const { return first_error_; }

 private:
  // Empty if the parameters from this one on now have allowed values. Otherwise those that stand in the way.
  std::optional<Slots> conflict_from(size_t parameter) {
    if (parameter == point_.size()) return std::nullopt;
    const Value::List& values = spec_.parameters[parameter].values;
    Slots culprits;
    for (size_t step = 0; step < values.size() && !gave_up(); ++step) {
      point_[parameter] = static_cast<uint16_t>((start_[parameter] + step) % values.size());
      scope_[parameter] = values[point_[parameter]];
      std::optional<Slots> conflict = conflict_at(parameter);
      if (!conflict) conflict = conflict_from(parameter + 1);
      if (!conflict || !conflict->test(parameter)) return conflict;
      culprits |= *conflict;
    }
    return culprits;
  }

  std::optional<Slots> conflict_at(size_t parameter) {
    steps_ += kStepsOfATry;
    Slots culprits;
    try {
      for (const Expression* condition : conditions_by_last_[parameter]) {
        culprits = condition->term()->slots;
        if (!condition->value(scope_, &steps_).truth()) return culprits;
      }
      if (!has_sizes_ || parameter + 1 < point_.size()) return std::nullopt;
      culprits = slots_of_invocation(spec_);
      invocation_of(spec_, spec_.tuned, scope_);
      return std::nullopt;
    } catch (const Error& failure) {
      if (first_error_.empty()) first_error_ = failure.what();
      steps_ += kStepsOfAnError;
      return culprits;
    }
  }

  const Spec& spec_;
  bool has_sizes_;
  Scope scope_;
  std::vector<std::vector<const Expression*>> conditions_by_last_;
  Point start_, point_;
  int64_t steps_ = 0, most_steps_ = 0;
  std::string first_error_;
};

void add_new(std::vector<Point>& points, const std::optional<Point>& point) {
  if (point && std::ranges::count(points, *point) == 0) points.push_back(*point);
}

Point declared_defaults(const Spec& spec) {
  Point point;
  for (const TuningParameter& parameter : spec.parameters)
    point.push_back(static_cast<uint16_t>(parameter.default_index));
  return point;
}

}  // namespace

std::optional<Problem> default_problem(const Spec& spec) {
  Problem problem{spec.precision()};
  for (size_t i = 0; i < spec.sizes.size(); ++i) {
    if (!spec.sizes[i].default_value) return std::nullopt;
    problem[i] = *spec.sizes[i].default_value;
  }
  return problem;
}

Point default_point(const Spec& spec, const std::optional<Problem>& problem) {
  Backtracking search(spec, problem);
  if (auto point = search.near(declared_defaults(spec), kThoroughSteps)) return std::move(*point);
  if (!search.first_error().empty()) throw Error(search.first_error());
  throw Error("{}: ConfigurationSpace.Conditions: no configuration was found that meets them all{}", utf8(spec.file),
              search.gave_up() ? " before the search gave up. Give the parameters a Default that does" : "");
}

Point default_point(const Spec& spec) { return default_point(spec, default_problem(spec)); }

std::optional<Point> smallest_point(const Spec& spec, const Problem& problem) {
  return Backtracking(spec, problem).near(Point(spec.parameters.size()), kCasualSteps);
}

std::vector<Point> scattered_points(const Spec& spec, const Problem& problem) {
  Backtracking search(spec, problem);
  std::vector<Point> points;
  add_new(points, search.near(declared_defaults(spec), kThoroughSteps));
  add_new(points, smallest_point(spec, problem));
  const Space space(search_space(spec), nullptr);
  Random random(1);
  for (size_t i = 0; i < kScatteredPoints; ++i) add_new(points, search.near(space.draw(random), kCasualSteps));
  return points;
}

std::optional<Point> allowed_near(const Spec& spec, const Problem& problem, const Point& point) {
  return Backtracking(spec, problem).near(point, kRepairSteps);
}

double allowed_configurations(const Spec& spec, const Problem& problem) {
  const Space space(search_space(spec), nullptr);
  const bool counts_all = space.raw_size() <= kCountedPoints;
  const auto tries = static_cast<size_t>(std::min(space.raw_size(), kCountedPoints));
  Random random(1);
  Point point(spec.parameters.size());
  double allowed = 0;
  for (size_t i = 0; i < tries; ++i, space.advance(point))
    allowed += allowed_invocation(spec, counts_all ? point : space.draw(random), problem) ? 1 : 0;
  return allowed / static_cast<double>(tries) * space.raw_size();
}

std::vector<Parameter> search_space(const Spec& spec) {
  std::vector<Parameter> space;
  for (const TuningParameter& tuned : spec.parameters) {
    Parameter& parameter = space.emplace_back(Parameter{tuned.name});
    for (const Value& value : tuned.values)
      parameter.values.push_back(value.is_integer() ? value.integer() : std::ssize(parameter.values));
    if (!tuned.values.front().is_integer()) parameter.words = tuned.words;
  }
  return space;
}

}  // namespace hone::spec
