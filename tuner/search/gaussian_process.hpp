#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/space.hpp"

namespace hone::tuner {

/// A Gaussian process over a space, with a Matérn kernel and learnt length scales.
class GaussianProcess {
 public:
  explicit GaussianProcess(const Space& space);
  GaussianProcess(const GaussianProcess&) = delete;
  ~GaussianProcess();

  /// `merits` should have mean 0 and variance 1; higher is better. Takes `steps` steps towards better length scales.
  void fit(std::span<const Point> points, std::span<const double> merits, int steps);

  /// A request for the candidate with the best upper confidence bound among the first `among`.
  struct Pick {
    size_t among;
    double optimism;  ///< in standard deviations
  };
  /// Distinct indices into the candidates. Each pick counts as measured for those after it, which spreads a batch out.
  [[nodiscard]] std::vector<size_t> choose(std::span<const Point> candidates, std::span<const Pick> picks) const;

 private:
  struct Model;
  std::unique_ptr<Model> model_;
};

}  // namespace hone::tuner
