#include "tuner/search/sampler.hpp"

#include <algorithm>

namespace hone::tuner {
namespace {

constexpr double kMaxDraws = 50'000;
constexpr size_t kMaxStepsInOrder = 2'000'000;
constexpr size_t kMaxRemembered = 100'000;
// A repair is slow and favours some points, so it is only for a space where drawing mostly misses.
constexpr size_t kDrawsPerHitIfSparse = 30;

}  // namespace

bool Sampler::is_open(const Point& point) {
  std::u16string name = key(point);
  if (const auto known = open_.find(name); known != open_.end()) return known->second;
  const bool allowed = space_.allows(point);
  if (open_.size() < kMaxRemembered) open_.emplace(std::move(name), allowed);
  return allowed;
}

std::optional<Point> Sampler::open_instead_of(const Point& point) {
  if (draws_ < kDrawsPerHitIfSparse * (hits_ + 2)) return std::nullopt;
  auto repaired = space_.repaired(point);
  return repaired && is_open(*repaired) ? repaired : std::nullopt;
}

std::optional<Point> Sampler::try_draw() {
  Point point = space_.draw(random_);
  ++draws_;
  if (!is_open(point)) return open_instead_of(point);
  ++hits_;
  return point;
}

std::optional<Point> Sampler::any() {
  const auto draws = static_cast<size_t>(std::min(kMaxDraws, 2 * space_.raw_size()));
  for (size_t attempt = 0; attempt < draws && !draws_exhausted_; ++attempt) {
    if (auto point = try_draw()) return point;
  }
  draws_exhausted_ = space_.raw_size() <= kMaxDraws;
  return draws_exhausted_ ? next_in_order() : std::nullopt;
}

std::optional<Point> Sampler::next_in_order() {
  for (size_t step = 0; step < kMaxStepsInOrder && !cursor_at_end_; ++step) {
    if (is_open(cursor_)) return cursor_;
    cursor_at_end_ = !space_.advance(cursor_);
  }
  return std::nullopt;
}

Point Sampler::mutated(Point point, size_t changes) {
  for (size_t change = 0; change < changes && !point.empty(); ++change) {
    const size_t parameter = random_() % point.size();
    const size_t count = space_.parameters()[parameter].values.size();
    // Half of the changes are to an adjacent value.
    const size_t adjacent = point[parameter] + (random_() % 2 == 0 ? 1 : count - 1);
    point[parameter] = static_cast<uint16_t>((random_() % 2 == 0 ? adjacent : random_()) % count);
  }
  return point;
}

}  // namespace hone::tuner
