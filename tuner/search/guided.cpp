// The default strategy. A Gaussian process learns from the ranks of the costs, and picks each batch
// by upper confidence bound: partly from anywhere, partly from the neighbours of the best point.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/problem.hpp"
#include "tuner/search/gaussian_process.hpp"
#include "tuner/search/sampler.hpp"
#include "tuner/search/strategy.hpp"

namespace hone::tuner {
namespace {

constexpr size_t kRandomStart = 8;
// Fitting is cubic in the number of points, so a long search keeps its best and a spread of the rest.
constexpr size_t kMaxFitted = 200;
constexpr size_t kCandidatesPerPick = 250;
constexpr size_t kMaxCandidates = 2000;
constexpr size_t kParents = 6;
constexpr int kFittingSteps = 5;

struct Turn {
  bool among_neighbours;
  double optimism;
};
// Bold picks find the narrow peaks of a spiky landscape, and sober ones climb them.
constexpr std::array<Turn, 4> kTurns = {{{false, 4}, {false, 1}, {false, 4}, {true, 1}}};

class Guided final : public Strategy {
 public:
  Guided(const Space& space, uint64_t seed) : space_(space), sampler_(space, seed), model_(space) {}

  std::vector<Point> ask(size_t count) override {
    std::vector<Point> points;
    if (trials_.size() >= kRandomStart) points = promising(count);
    for (const Point& point : points) sampler_.take(point);
    while (points.size() < count) {
      const auto point = sampler_.any();
      if (!point) break;
      sampler_.take(*point);
      points.push_back(*point);
    }
    return points;
  }

  void tell(const Point& point, std::optional<double> cost) override {
    sampler_.take(point);
    if (std::ranges::find(trials_, point, &Trial::point) != trials_.end()) return;
    const Trial trial{cost.value_or(HUGE_VAL), point};
    trials_.insert(std::ranges::upper_bound(trials_, trial.cost, {}, &Trial::cost), trial);
  }

 private:
  struct Trial {
    double cost;
    Point point;
  };

  // Ranks make the model blind to how slow the slow ones are; the logarithm spreads out the top.
  void fit() {
    std::vector<Point> points;
    std::vector<double> merits;
    const size_t stride = trials_.size() <= kMaxFitted ? 1 : ceil_div(std::ssize(trials_), kMaxFitted / 2);
    for (size_t rank = 0; rank < trials_.size(); rank += rank < kMaxFitted / 2 ? 1 : stride) {
      const auto first = std::ranges::lower_bound(trials_, trials_[rank].cost, {}, &Trial::cost) - trials_.begin();
      const auto end = std::ranges::upper_bound(trials_, trials_[rank].cost, {}, &Trial::cost) - trials_.begin();
      const double middle = static_cast<double>(first + end) / 2;
      points.push_back(trials_[rank].point);
      merits.push_back(-std::log(middle / static_cast<double>(trials_.size()) + 0.5));
    }
    const double mean = std::reduce(merits.begin(), merits.end()) / static_cast<double>(merits.size());
    for (double& merit : merits) merit -= mean;
    const double spread = std::sqrt(std::inner_product(merits.begin(), merits.end(), merits.begin(), 1e-9) /
                                    static_cast<double>(merits.size()));
    for (double& merit : merits) merit /= spread;

    const bool learnt_much = 10 * trials_.size() >= 11 * trials_when_tuned_;
    model_.fit(points, merits, learnt_much ? kFittingSteps : 0);
    if (learnt_much) trials_when_tuned_ = trials_.size();
  }

  void add_candidate(const Point& point) {
    const auto open = sampler_.is_open(point) ? point : sampler_.open_instead_of(point);
    if (open && listed_.insert(*open).second) candidates_.push_back(*open);
  }

  void add_neighbours(const Point& centre) {
    for (size_t parameter = 0; parameter < centre.size(); ++parameter) {
      const auto count = std::ssize(space_.parameters()[parameter].values);
      Point point = centre;
      for (int64_t value = std::max(0, centre[parameter] - 16);
           value < std::min<int64_t>(count, centre[parameter] + 17); ++value) {
        point[parameter] = static_cast<uint16_t>(value);
        add_candidate(point);
      }
    }
  }

  std::vector<Point> promising(size_t count) {
    candidates_.clear();
    listed_.clear();
    const size_t parents = std::min(kParents, trials_.size());
    size_t neighbours = 0;
    for (size_t parent = 0; parent < parents; ++parent) {
      add_neighbours(trials_[parent].point);
      if (neighbours == 0) neighbours = candidates_.size();
    }
    const size_t attempts = std::min(kMaxCandidates, kCandidatesPerPick * count);
    for (size_t i = 0; i < attempts / 2; ++i)
      add_candidate(sampler_.mutated(trials_[i % parents].point, 2 + i / parents % 3));
    // Random points are costly to find in a tightly constrained space, so they are kept for later batches.
    for (size_t i = 0; i < 2 * attempts && pool_.size() < kMaxCandidates; ++i) {
      if (auto point = sampler_.try_draw()) pool_.push_back(std::move(*point));
    }
    for (size_t i = 0; i < std::min(attempts, pool_.size()); ++i) add_candidate(pool_[pool_cursor_++ % pool_.size()]);
    if (candidates_.empty()) return {};

    fit();
    std::vector<GaussianProcess::Pick> picks;
    for (size_t i = 0; i < count; ++i, ++picked_) {
      const Turn& turn = kTurns.at(picked_ % kTurns.size());
      picks.push_back({turn.among_neighbours ? neighbours : candidates_.size(), turn.optimism});
    }
    std::vector<Point> points;
    for (const size_t index : model_.choose(candidates_, picks)) points.push_back(candidates_[index]);
    return points;
  }

  const Space& space_;
  Sampler sampler_;
  GaussianProcess model_;
  /// Cheapest first.
  std::vector<Trial> trials_;
  size_t trials_when_tuned_ = 0;
  size_t picked_ = 0;
  std::vector<Point> candidates_;
  std::set<Point> listed_;
  std::vector<Point> pool_;
  size_t pool_cursor_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> make_guided_strategy(const Space& space, uint64_t seed) {
  return std::make_unique<Guided>(space, seed);
}

}  // namespace hone::tuner
