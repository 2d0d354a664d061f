#include "library/known_problems.hpp"

#include <bit>

namespace hone {
namespace {

size_t hash_of(const Problem& problem) {
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15U;
  // Four chains, so that the multiplications overlap.
  const auto chain = [&](size_t first) {
    uint64_t hash = 0;
#ifdef __GNUC__
#pragma GCC unroll 8
#endif
    for (size_t i = first; i < Problem::kMaxFields; i += 4) hash = (hash ^ static_cast<uint64_t>(problem[i])) * kOdd;
    return std::rotl(hash, static_cast<int>(13 * first));
  };
  const uint64_t hash = chain(0) ^ chain(1) ^ chain(2) ^ chain(3) ^ static_cast<uint64_t>(problem.precision);
  // Only a product's high bits depend on all of its factor.
  return static_cast<size_t>((hash * kOdd) >> 40U);
}

}  // namespace

size_t KnownProblems::slot_of(const Family& family, const Problem& asked) const {
  for (size_t slot = hash_of(asked);; ++slot) {
    slot &= slots_.size() - 1;
    const KnownProblem* known = slots_[slot];
    if (known == nullptr || (known->family == &family && known->asked == asked)) return slot;
  }
}

KnownProblem* KnownProblems::find(const Family& family, const Problem& asked) const {
  return slots_[slot_of(family, asked)];
}

KnownProblem& KnownProblems::add(KnownProblem known) {
  const auto place = [&](KnownProblem& held) { slots_[slot_of(*held.family, held.asked)] = &held; };
  if (4 * problems_.size() >= slots_.size()) {
    slots_ = std::vector<KnownProblem*>(2 * slots_.size());
    std::ranges::for_each(problems_, place);
  }
  place(problems_.emplace_back(std::move(known)));
  return problems_.back();
}

}  // namespace hone
