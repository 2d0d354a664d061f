#include "tuner/spec/other_sizes.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "kernels/spec/commands.hpp"
#include "kernels/spec/data.hpp"
#include "kernels/spec/invocation.hpp"

namespace hone::spec {
namespace {

// Below any tile, on either side of common ones, and multiples of 2 or 3 alone.
constexpr std::array<int64_t, 12> kAwkwardSizes = {1, 2, 3, 6, 15, 17, 40, 64, 100, 255, 257, 1001};
constexpr std::array<int64_t, 3> kFewAwkwardSizes = {1, 15, 101};
// Primes past the capacities of fixed arrays and of short indices.
constexpr std::array<int64_t, 6> kLargeSizes = {1031, 4099, 16'411, 65'539, 262'147, 1'048'583};
constexpr int64_t kSmallSize = 17;
constexpr int64_t kLongestScan = 4096;
// A check may always take this much memory, and else half as much again as the tuned problem.
constexpr double kAffordableBytes = 32 << 20;

double bytes_of(const Spec& spec, const Problem& problem) {
  // What a Runner allocates is unknown, so the product of the sizes stands for it.
  if (spec.language == Language::runner)
    return std::accumulate(problem.values.begin(), problem.values.begin() + std::ssize(spec.sizes),
                           double{sizeof(double)},
                           [](double product, int64_t size) { return product * static_cast<double>(size); });
  double bytes = 0;
  for (const KernelArgument& argument : spec.arguments) {
    if (argument.memory == KernelArgument::Memory::buffer)
      bytes += static_cast<double>(element_count(spec, argument, problem)) *
               static_cast<double>(element_bytes(argument.type));
  }
  return bytes;
}

// Whether each side is one that any device takes, or that this one has taken.
bool has_usual_images(const Spec& spec, const Problem& problem, const Problem& tuned) {
  static constexpr size_t kUsualSide = 2048;
  return std::ranges::all_of(spec.arguments, [&](const KernelArgument& argument) {
    return !argument.image ||
           std::ranges::equal(image_sides(spec, *argument.image, problem), image_sides(spec, *argument.image, tuned),
                              [](size_t side, size_t taken) { return side <= std::max(kUsualSide, taken); });
  });
}

}  // namespace

bool compiles_for_each_size(const Spec& spec) {
  const auto is_built_in = [&](const ProblemSize& size) { return mentions(spec.runner.build, size.name); };
  return std::ranges::any_of(spec.sizes, is_built_in) || std::ranges::any_of(spec.macros, [&](const Macro& macro) {
           return spec.depends_on_sizes(*macro.value.term());
         });
}

bool has_data_for_any_size(const Spec& spec) {
  return std::ranges::none_of(spec.arguments, [&](const KernelArgument& argument) {
    const bool has_fixed_size = argument.amount && !spec.depends_on_sizes(*argument.amount->term());
    const bool is_for_one_size = !has_fixed_size || contains(utf8(argument.fill.file), "{");
    return (argument.fill.is_file() && is_for_one_size) || (argument.answer && argument.answer->is_file());
  });
}

std::vector<Problem> awkward_problems(const Spec& spec, const Problem& like) {
  const std::span<const int64_t> sizes =
      compiles_for_each_size(spec) ? std::span<const int64_t>(kFewAwkwardSizes) : kAwkwardSizes;
  std::vector<Problem> problems = {like};
  std::fill_n(problems.front().values.begin(), spec.sizes.size(), 1);
  for (size_t first = 0; first < sizes.size(); ++first) {
    // With several axes, each meets both a larger and a smaller neighbour.
    for (const size_t turn : {size_t{1}, sizes.size() - 1}) {
      Problem problem = like;
      for (size_t axis = 0; axis < spec.sizes.size(); ++axis)
        problem[axis] = sizes[(first + axis * turn) % sizes.size()];
      if (std::ranges::count(problems, problem) == 0) problems.push_back(problem);
    }
  }
  return problems;
}

bool OtherSizes::allows(const Problem& problem) const {
  try {
    return allowed_invocation(spec_, point_, problem) && bytes_of(spec_, problem) > 0 &&
           has_usual_images(spec_, problem, tuned_);
  } catch (const Error&) {
    return false;
  }
}

// Moves the axes together, one by one at first and then through powers of two.
std::optional<Problem> OtherSizes::scan(Problem problem, std::span<const size_t> axes, int64_t start,
                                        int64_t step) const {
  int64_t size = start;
  for (int64_t tries = 0; size >= 1 && size <= Routine::kMaxSize; ++tries) {
    for (const size_t axis : axes) problem[axis] = size;
    if (allows(problem)) return problem;
    const auto magnitude = static_cast<uint64_t>(size);
    size = tries < kLongestScan
               ? size + step
               : static_cast<int64_t>(step > 0 ? std::bit_ceil(magnitude + 1) : std::bit_floor(magnitude - 1));
  }
  return std::nullopt;
}

void OtherSizes::add_near(std::vector<Problem>& problems, const Problem& wanted, int64_t step) const {
  std::vector<size_t> axes(spec_.sizes.size());
  std::iota(axes.begin(), axes.end(), 0);
  Problem found = tuned_;
  if (std::ranges::all_of(axes, [&](size_t axis) { return wanted[axis] >= 1; }) && allows(wanted)) {
    found = wanted;
  } else {
    // A second pass frees an axis that another had held back, as with m <= n.
    for (size_t i = 0; i < 2 * axes.size(); ++i) {
      const size_t axis = i % axes.size();
      found = scan(found, std::array{axis}, wanted[axis], step).value_or(found);
    }
    // The conditions may want all sizes equal.
    if (found == tuned_) found = scan(tuned_, axes, wanted[0], step).value_or(tuned_);
  }
  const bool is_affordable = bytes_of(spec_, found) <= std::max(kAffordableBytes, 1.5 * bytes_of(spec_, tuned_));
  if (found != tuned_ && is_affordable && std::ranges::count(problems, found) == 0) problems.push_back(found);
}

std::vector<Problem> OtherSizes::small_and_odd() const {
  std::vector<Problem> problems;
  for (const Problem& wanted : awkward_problems(spec_, tuned_)) add_near(problems, wanted, 1);
  return problems;
}

std::vector<Problem> OtherSizes::nearest() const {
  std::vector<Problem> problems;
  for (const int64_t step : {-1, 1}) {
    Problem wanted = tuned_;
    for (size_t axis = 0; axis < spec_.sizes.size(); ++axis) wanted[axis] += step;
    add_near(problems, wanted, step);
  }
  return problems;
}

std::vector<Problem> OtherSizes::growing(size_t axis) const {
  std::vector<Problem> problems;
  for (const int64_t size : kLargeSizes) {
    Problem wanted = tuned_;
    for (size_t other = 0; other < spec_.sizes.size(); ++other) wanted[other] = std::min(wanted[other], kSmallSize);
    wanted[axis] = size;
    if (size > tuned_[axis]) add_near(problems, wanted, 1);
  }
  if (compiles_for_each_size(spec_) || spec_.language == Language::runner)
    problems.resize(std::min<size_t>(problems.size(), 1));
  return problems;
}

}  // namespace hone::spec
