#include "kernels/fft/route.hpp"

#include <algorithm>

#include "kernels/fft/family.hpp"

namespace hone::kernels::fft {
namespace {

constexpr size_t kBatchAxis = kAxes;
// A batch that would need more scratch memory goes in parts.
constexpr int64_t kAmpleScratchBytes = int64_t{1} << 30U;
constexpr int64_t kMaxBatchParts = 4096;
// With fewer lines side by side, an axis is better tiled by its own slices.
constexpr int64_t kFewLines = 4;

// All lines along one axis.
struct Sweep {
  size_t axis;
  Sizes counts;
  Place from, to;
  /// The other axes that have several points, nearest in memory first.
  std::vector<size_t> others = {};

  [[nodiscard]] bool is_across(const Place& place) const {
    return !others.empty() && place.strides.at(others.front()) < place.strides.at(axis);
  }
};

Place scratch_place(int64_t start, const std::vector<size_t>& order, const Sizes& counts, int64_t& end) {
  Place place{Argument::scratch(), Argument::int64(0), start, {}};
  int64_t stride = 2;
  for (const size_t axis : order) place.strides.at(axis) = std::exchange(stride, stride * counts.at(axis));
  end = start + stride;
  return place;
}

// Axes that continue each other on both sides become one level, so that tiles need not end with the first.
void count_lines(Pass& pass, const Sweep& sweep) {
  std::vector<Level> levels;
  for (const size_t axis : sweep.others) {
    const Level next{sweep.counts.at(axis), pass.from.strides.at(axis), pass.to.strides.at(axis)};
    Level* last = levels.empty() ? nullptr : &levels.back();
    const bool continues = last != nullptr && next.in_gap == last->count * last->in_gap &&
                           next.out_gap == last->count * last->out_gap && last->count * next.count <= Routine::kMaxSize;
    continues ? void(last->count *= next.count) : levels.push_back(next);
  }
  if (pass.is_split()) levels.insert(levels.begin() + (pass.tiles_slices ? 0 : 1), {pass.padded_length / pass.length});
  std::ranges::copy(levels, pass.levels.begin());
  pass.in_across = pass.tiles_slices || sweep.is_across(pass.from);
  pass.out_across = pass.tiles_slices ? pass.done > 1 : sweep.is_across(pass.to);
}

// Two neighbouring reals are one complex point if all such pairs are aligned.
void pair_up(Place& place, const Sweep& sweep, bool even_offset) {
  const auto even = [&](size_t axis) { return place.strides.at(axis) % 2 == 0; };
  const bool aligned =
      even_offset && place.start % 2 == 0 && place.strides[0] == 1 && std::ranges::all_of(sweep.others, even);
  place.form = aligned ? Form::complex : Form::pairs;
  if (aligned) place.strides[0] = 2;
}

class Router {
 public:
  Router(const Problem& problem, const Reach& reach) : problem_(problem), reach_(reach) {}

  void add_batch(int64_t first, int64_t count) {
    const Place input = place_of(Side::input(problem_), 0, first);
    const Place output = place_of(Side::output(problem_), problem_[kInPlace] != 0 ? 0 : 1, first);
    const bool to_real = output.form == Form::real;
    Sizes counts = (to_real ? Side::input(problem_) : Side::output(problem_)).counts;
    counts[kBatchAxis] = count;
    std::vector<size_t> axes;
    for (size_t axis = 0; axis < kAxes; ++axis) {
      if (problem_[kNx + axis] > 1) axes.push_back(axis);
    }
    if ((problem_[kReal] != 0 || axes.empty()) && problem_[kNx] == 1) axes.insert(axes.begin(), 0);
    if (to_real) std::ranges::reverse(axes);

    // The data stays in the output between axes, unless that is real. The input is left as it was.
    Place between = !to_real ? output : input;
    reserved_ = 0;
    if (to_real && problem_[kInPlace] == 0 && axes.size() > 1)
      between = scratch_place(0, {0, 1, 2, 3}, counts, reserved_);
    scratch_reals_ = std::max(scratch_reals_, reserved_);
    for (const size_t axis : axes)
      add_sweep({axis, counts, axis == axes.front() ? input : between, axis == axes.back() ? output : between});
    passes_.back().is_last = true;
  }

  Route route() && {
    return {std::move(passes_), scratch_reals_ * static_cast<int64_t>(element_bytes(problem_.precision))};
  }

 private:
  static Place place_of(const Side& side, int64_t operand, int64_t first) {
    return {Argument::buffer(operand), Argument::offset(operand), first * side.strides[kBatchAxis], side.strides,
            side.is_complex ? Form::complex : Form::real};
  }

  void add_sweep(Sweep sweep) {
    for (size_t axis = 0; axis < sweep.counts.size(); ++axis) {
      if (axis != sweep.axis && sweep.counts.at(axis) > 1) sweep.others.push_back(axis);
    }
    std::ranges::stable_sort(sweep.others, {}, [&](size_t axis) { return sweep.to.strides.at(axis); });
    const int64_t n = problem_[kNx + sweep.axis];
    const int64_t longest = sweep.is_across(sweep.from) || sweep.is_across(sweep.to) ? reach_.across : reach_.along;
    const bool from_real = sweep.from.form == Form::real;
    const bool to_real = sweep.to.form == Form::real;
    const size_t first = passes_.size();
    if ((from_real || to_real) && n % 2 == 0 && n / 2 <= longest && is_smooth(n, reach_.largest_prime)) {
      add_halved(sweep, n / 2);
    } else {
      if (from_real) sweep.to.form = Form::half;
      if (to_real) sweep.from.form = Form::half;
      const int64_t padded = is_smooth(n, reach_.largest_prime) ? n : bluestein_length(n, reach_.pads_to_power_of_two);
      padded <= longest || n == 1 ? add_whole(sweep, n, padded) : add_split(sweep, n, padded);
    }
    passes_[first].conjugates_in = passes_.back().conjugates_out = problem_[kDirection] == kBackward;
  }

  void add_halved(const Sweep& sweep, int64_t half) {
    Pass pass{sweep.from, sweep.to, sweep.axis, half, half, half};
    pass.untangles = sweep.from.form == Form::real;
    pass.tangles = !pass.untangles;
    count_lines(pass, sweep);
    pair_up(pass.untangles ? pass.from : pass.to, sweep, problem_[pass.untangles ? kInOffset : kOutOffset] % 2 == 0);
    passes_.push_back(pass);
  }

  void add_whole(const Sweep& sweep, int64_t n, int64_t padded) {
    Pass pass{sweep.from, sweep.to, sweep.axis, padded, n, padded};
    pass.chirps_in = pass.filters = pass.chirps_out = padded != n;
    count_lines(pass, sweep);
    passes_.push_back(pass);
  }

  // Stockham's algorithm again, with a pass for each stage. Only the last stage can work in place.
  void add_split(const Sweep& sweep, int64_t n, int64_t padded) {
    const Factors lengths = factorised(padded, reach_.across);
    if (lengths.size() == 1) return add_whole(sweep, n, padded);
    const bool tiles_slices = !sweep.is_across(sweep.from) || sweep.counts.at(sweep.others.front()) < kFewLines;
    std::vector<size_t> order = sweep.others;
    order.insert(order.begin() + (tiles_slices ? 0 : 1), sweep.axis);
    Sizes counts = sweep.counts;
    counts.at(sweep.axis) = padded;

    const bool convolves = padded != n;
    const size_t count = lengths.size() * (convolves ? 2 : 1);
    Place from = sweep.from;
    int64_t done = 1;
    int64_t used = reserved_;
    for (size_t i = 0; i < count; ++i) {
      Pass pass{from, from, sweep.axis, lengths[i % lengths.size()], n, padded, done == padded ? 1 : done};
      pass.tiles_slices = tiles_slices;
      pass.chirps_in = convolves && i == 0;
      pass.filters = convolves && i + 1 == lengths.size();
      pass.chirps_out = convolves && i + 1 == count;
      const bool is_real = sweep.from.form == Form::real || sweep.to.form == Form::real;
      if (reach_.can_skip && is_real && tiles_slices && !convolves && count == 2) {
        pass.skips_points = (i == 0) == (sweep.from.form == Form::real);
        pass.skips_slices = !pass.skips_points;
      }
      const bool output_is_free = !convolves && sweep.to.form == Form::complex && from.buffer != sweep.to.buffer;
      if (i + 1 == count || (i + 2 == count && output_is_free)) {
        pass.to = sweep.to;
      } else if (!pass.filters) {
        const bool first_is_taken = i > 0 && from.start == reserved_;
        pass.to = scratch_place(first_is_taken ? used : reserved_, order, counts, used);
        scratch_reals_ = std::max(scratch_reals_, used);
      }
      count_lines(pass, sweep);
      from = pass.to;
      done = pass.done * pass.length;
      passes_.push_back(pass);
    }
  }

  const Problem& problem_;
  Reach reach_;
  std::vector<Pass> passes_;
  /// The start of the scratch memory, which holds the data between axes.
  int64_t reserved_ = 0;
  int64_t scratch_reals_ = 0;
};

Route route_in_parts(const Problem& problem, const Reach& reach, int64_t part) {
  Router router(problem, reach);
  for (int64_t first = 0; first < problem[kBatch]; first += part)
    router.add_batch(first, std::min(part, problem[kBatch] - first));
  return std::move(router).route();
}

}  // namespace

std::optional<Route> find_route(const Device& device, const Problem& problem, const Reach& reach) {
  Route route = route_in_parts(problem, reach, problem[kBatch]);
  const int64_t ample = std::min({kAmpleScratchBytes, device.max_buffer_bytes, device.global_bytes / 8});
  if (route.scratch_bytes > ample) {
    const int64_t part =
        std::max(ample / ceil_div(route.scratch_bytes, problem[kBatch]), ceil_div(problem[kBatch], kMaxBatchParts));
    route = route_in_parts(problem, reach, part);
  }
  if (route.scratch_bytes > device.max_buffer_bytes) return std::nullopt;
  return route;
}

}  // namespace hone::kernels::fft
