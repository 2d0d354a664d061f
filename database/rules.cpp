#include "database/rules.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/text.hpp"

namespace hone {
namespace {

// What a further rule has to save, in the loss of one average example.
constexpr double kLeastSaving = 0.04;
constexpr int kMaxRuleDepth = 16;
constexpr size_t kChoicesPerLeaf = 4;
constexpr double kInapplicableSlowdown = 3;

// The logarithm is what a geometric mean sees; the square makes one bad miss cost more than many small ones.
double loss_of(double slowdown) {
  const double logarithm = std::log(slowdown > 0 ? slowdown : kInapplicableSlowdown);
  return logarithm + logarithm * logarithm;
}

// Every product of the sizes' powers, up to its reciprocal, simplest first.
std::vector<Condition> products() {
  std::vector<Condition> all;
  for (int code = 0; code < 81; ++code) {
    Condition condition{};
    int rest = code;
    for (int8_t& power : condition.powers) {
      power = static_cast<int8_t>(rest % 3 - 1);
      rest /= 3;
    }
    if (std::to_array(condition.powers) > std::array<int8_t, 4>{}) all.push_back(condition);
  }
  std::ranges::stable_sort(all, std::greater{}, [](const Condition& c) { return std::ranges::count(c.powers, 0); });
  return all;
}

class TreeFitter {
 public:
  explicit TreeFitter(std::span<const Example> examples)
      : examples_(examples), configs_(examples.front().slowdowns.size()) {
    for (const Example& example : examples) {
      for (const double slowdown : example.slowdowns) losses_.push_back(example.weight * loss_of(slowdown));
    }
  }

  RuleTree fit() {
    Members all(examples_.size());
    std::iota(all.begin(), all.end(), 0);
    grow(all, 0);
    return std::move(tree_);
  }

 private:
  using Members = std::vector<size_t>;
  using Totals = std::vector<double>;

  struct Split {
    Condition condition = {};
    double loss = HUGE_VAL;
  };

  void add_losses(Totals& totals, size_t example, double sign) const {
    for (size_t config = 0; config < configs_; ++config) totals[config] += sign * losses_[example * configs_ + config];
  }

  [[nodiscard]] Totals totals_of(const Members& members) const {
    Totals totals(configs_);
    for (const size_t example : members) add_losses(totals, example, 1);
    return totals;
  }

  void try_limits(const Members& members, Condition condition, Totals above, Split& best) const {
    std::vector<std::pair<double, size_t>> order;
    for (const size_t example : members)
      order.emplace_back(hone_product_of(&condition, examples_[example].sizes.data()), example);
    std::ranges::sort(order);
    Totals below(configs_);
    for (size_t i = 0; i + 1 < order.size(); ++i) {
      add_losses(below, order[i].second, 1);
      add_losses(above, order[i].second, -1);
      const double loss = std::ranges::min(below) + std::ranges::min(above);
      if (order[i + 1].first < 1.02 * order[i].first || loss > best.loss - 1e-9) continue;
      condition.limit = to_significant_digits(std::sqrt(order[i].first * order[i + 1].first), 3);
      best = {condition, loss};
    }
  }

  [[nodiscard]] std::pair<Members, Members> divided(const Members& members, const Condition& condition) const {
    std::pair<Members, Members> sides;
    for (const size_t example : members)
      (hone_holds(&condition, examples_[example].sizes.data()) != 0 ? sides.first : sides.second).push_back(example);
    return sides;
  }

  [[nodiscard]] Split best_split(const Members& members, const Totals& totals) const {
    Split best;
    for (const Condition& product : products_) try_limits(members, product, totals, best);
    return best;
  }

  Range add_choices(const Totals& totals) {
    std::vector<uint32_t> order(configs_);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](uint32_t config) { return totals[config]; });
    order.resize(std::min(order.size(), kChoicesPerLeaf));
    const Range range{static_cast<uint32_t>(tree_.choices.size()), static_cast<uint32_t>(order.size())};
    tree_.choices.insert(tree_.choices.end(), order.begin(), order.end());
    return range;
  }

  uint32_t grow(const Members& members, int depth) {
    const auto node = static_cast<uint32_t>(tree_.rules.size());
    tree_.rules.emplace_back();
    const Totals totals = totals_of(members);
    const Split split = best_split(members, totals);
    if (depth == kMaxRuleDepth || std::ranges::min(totals) - split.loss < kLeastSaving) {
      tree_.rules[node].choices = add_choices(totals);
      return node;
    }
    const auto sides = divided(members, split.condition);
    const uint32_t yes = grow(sides.first, depth + 1);
    const uint32_t no = grow(sides.second, depth + 1);
    tree_.rules[node] = {split.condition, yes, no, {}};
    return node;
  }

  std::span<const Example> examples_;
  size_t configs_;
  std::vector<Condition> products_ = products();
  std::vector<double> losses_;
  RuleTree tree_;
};

}  // namespace

RuleTree fit_rules(std::span<const Example> examples) { return TreeFitter(examples).fit(); }

}  // namespace hone
