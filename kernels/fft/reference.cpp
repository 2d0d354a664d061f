#include "kernels/fft/reference.hpp"

#include <algorithm>

#include "kernels/common/reference.hpp"
#include "kernels/fft/family.hpp"
#include "kernels/fft/host.hpp"

namespace hone::kernels::fft {
namespace {

// A sample has a few points of the first and the last transform, each summed from its definition.
constexpr int64_t kSampledPoints = 6;

class Reference {
 public:
  Reference(const Problem& problem, double scale, const InputReader& input)
      : in_(Side::input(problem)),
        out_(Side::output(problem)),
        lengths_{problem[kNx], problem[kNy], problem[kNz]},
        backward_(problem[kDirection] == kBackward),
        scale_(scale),
        input_(input) {}

  [[nodiscard]] int64_t points() const { return lengths_[0] * lengths_[1] * lengths_[2]; }

  void add_whole(int64_t batch) {
    std::vector<Number> data;
    double energy = 0;
    for (int64_t i = 0; i < points(); ++i) energy += std::norm(data.emplace_back(read(spot_of(i, batch))));
    int64_t step = 1;
    for (size_t axis = 0; axis < kAxes; step *= lengths_.at(axis++)) {
      const int64_t n = lengths_.at(axis);
      if (transforms_.size() == axis) transforms_.emplace_back(n);
      for (int64_t line = 0; n > 1 && line < points() / n; ++line) {
        Number* first = &data[line / step * step * n + line % step];
        std::vector<Number> copy(static_cast<size_t>(n));
        for (int64_t j = 0; j < n; ++j) copy[j] = first[j * step];
        copy = transforms_[axis](std::move(copy));
        for (int64_t j = 0; j < n; ++j) first[j * step] = copy[j];
      }
    }
    for (int64_t i = 0; i < points(); ++i) expect(spot_of(i, batch), data[i], energy);
  }

  void add_sample(int64_t batch) {
    std::array<Sizes, kSampledPoints> spots{};
    std::array<Number, kSampledPoints> sums{};
    for (int64_t s = 0; s < kSampledPoints; ++s) {
      spots.at(s).back() = batch;
      for (size_t axis = 0; axis < kAxes; ++axis)
        spots.at(s).at(axis) = (out_.counts.at(axis) - 1) * (s + 1) * (s + 1) / (kSampledPoints * kSampledPoints);
    }
    // Sums in short runs need few roots, and stay accurate.
    const int64_t run = std::min<int64_t>(lengths_[0], 1024);
    std::vector<Number> roots;
    for (int64_t i = 0; i < run * kSampledPoints; ++i)
      roots.push_back(root_of_unity(i / kSampledPoints * spots.at(i % kSampledPoints)[0], lengths_[0]));
    double energy = 0;
    for (int64_t i = 0; i < points();) {
      const Sizes first = spot_of(i, batch);
      std::array<Number, kSampledPoints> partial{};
      for (Sizes spot = first; spot[0] < std::min(first[0] + run, lengths_[0]); ++spot[0], ++i) {
        const Number point = read(spot);
        energy += std::norm(point);
        for (int64_t s = 0; s < kSampledPoints; ++s)
          partial[s] += point * roots[(spot[0] - first[0]) * kSampledPoints + s];
      }
      for (int64_t s = 0; s < kSampledPoints; ++s) {
        for (size_t axis = 0; axis < kAxes; ++axis)
          partial.at(s) *= root_of_unity(first.at(axis) * spots.at(s).at(axis), lengths_.at(axis));
        sums.at(s) += partial.at(s);
      }
    }
    for (int64_t s = 0; s < kSampledPoints; ++s) expect(spots.at(s), sums.at(s), energy);
  }

  /// A backward real transform in place may leave anything in the padding of its rows.
  void allow_padding(int64_t batch) {
    for (int64_t row = 0; row < lengths_[1] * lengths_[2]; ++row) {
      const int64_t first = index_of(out_, spot_of(row * lengths_[0], batch));
      for (int64_t x = lengths_[0]; x < 2 * in_.counts[0]; ++x) values_.push_back({first + x, 0, HUGE_VAL});
    }
  }

  std::vector<ExpectedValue> values() && {
    std::ranges::sort(values_, {}, &ExpectedValue::index);
    return std::move(values_);
  }

 private:
  [[nodiscard]] Sizes spot_of(int64_t point, int64_t batch) const {
    return {point % lengths_[0], point / lengths_[0] % lengths_[1], point / lengths_[0] / lengths_[1], batch};
  }

  static int64_t index_of(const Side& side, const Sizes& spot) {
    return spot[0] * side.strides[0] + spot[1] * side.strides[1] + spot[2] * side.strides[2] +
           spot[3] * side.strides[3];
  }

  // The point of the whole input, conjugated for a backward transform.
  [[nodiscard]] Number read(Sizes spot) const {
    const bool mirrored = spot[0] >= in_.counts[0];
    for (size_t axis = 0; mirrored && axis < kAxes; ++axis)
      spot.at(axis) = (lengths_.at(axis) - spot.at(axis)) % lengths_.at(axis);
    const int64_t index = index_of(in_, spot);
    return conjugate_if(mirrored != backward_,
                        {input_(0, index).real(), in_.is_complex ? input_(0, index + 1).real() : 0});
  }

  void expect(const Sizes& spot, Number point, double energy) {
    if (spot[0] >= out_.counts[0]) return;
    // Rounding errors grow with the input's norm and the number of stages, not with the sum of the terms.
    const double magnitude = std::abs(scale_) * std::sqrt(energy) * std::log2(static_cast<double>(2 * points())) / 2;
    point = scale_ * conjugate_if(backward_, point);
    values_.push_back({index_of(out_, spot), point.real(), magnitude});
    if (out_.is_complex) values_.push_back({index_of(out_, spot) + 1, point.imag(), magnitude});
  }

  Side in_, out_;
  std::array<int64_t, kAxes> lengths_;
  bool backward_;
  double scale_;
  const InputReader& input_;
  std::vector<HostTransform> transforms_;
  std::vector<ExpectedValue> values_;
};

}  // namespace

Expectation expected_transform(const Problem& problem, double scale, const InputReader& input, double effort) {
  Reference reference(problem, scale, input);
  const int64_t count = problem[kBatch];
  // The host's transform takes several times the nominal operations.
  const double affordable = effort / (4 * routine().flops(problem)) * static_cast<double>(count);
  const bool complete = affordable >= static_cast<double>(count);
  for (const int64_t batch :
       spread(count, complete ? count : static_cast<int64_t>(std::clamp(affordable, 3.0, 48.0)))) {
    if (affordable >= 1 || reference.points() <= 1 << 14) {
      reference.add_whole(batch);
    } else if (batch == 0 || batch == count - 1) {
      reference.add_sample(batch);
    }
    if (complete && problem[kInPlace] != 0 && !Side::output(problem).is_complex) reference.allow_padding(batch);
  }
  return {std::move(reference).values(), complete};
}

}  // namespace hone::kernels::fft
