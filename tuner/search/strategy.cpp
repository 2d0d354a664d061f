#include "tuner/search/strategy.hpp"

#include "core/error.hpp"
#include "tuner/search/sampler.hpp"

namespace hone::tuner {
namespace {

// Random and exhaustive search: they differ only in where the next point comes from.
class Blind final : public Strategy {
 public:
  using Source = std::optional<Point> (Sampler::*)();
  Blind(const Space& space, uint64_t seed, Source source) : sampler_(space, seed), source_(source) {}

  std::vector<Point> ask(size_t count) override {
    std::vector<Point> points;
    while (points.size() < count) {
      const auto point = (sampler_.*source_)();
      if (!point) break;
      sampler_.take(*point);
      points.push_back(*point);
    }
    return points;
  }

  void tell(const Point& point, std::optional<double> /*cost*/) override { sampler_.take(point); }

 private:
  Sampler sampler_;
  Source source_;
};

}  // namespace

std::unique_ptr<Strategy> make_strategy(std::string_view name, const Space& space, uint64_t seed) {
  if (name == "guided") return make_guided_strategy(space, seed);
  if (name == "random") return std::make_unique<Blind>(space, seed, &Sampler::any);
  if (name == "exhaustive") return std::make_unique<Blind>(space, seed, &Sampler::next_in_order);
  throw UsageError("unknown strategy '{}': use {}", excerpt(name), join(kStrategies, ", "));
}

}  // namespace hone::tuner
