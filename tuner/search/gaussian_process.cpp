#include "tuner/search/gaussian_process.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <bit>
#include <cmath>

namespace hone::tuner {

// One way in which two values of a parameter can differ: a place for each value. Distances are capped at 1.
struct Coordinate {
  size_t parameter;
  std::vector<float> places;
  float usual_log_weight;
};

namespace {

using Eigen::ArrayXf;
using Eigen::ArrayXXf;
using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;

// Values differ by their order, by simply not being equal, and by how often 2 divides them, to which
// hardware is sensitive. The last two let the model follow spiky landscapes.
std::vector<Coordinate> coordinates_of(const Space& space) {
  std::vector<Coordinate> coordinates;
  for (size_t parameter = 0; parameter < space.parameters().size(); ++parameter) {
    const std::vector<int64_t>& values = space.parameters()[parameter].values;
    if (values.size() < 2) continue;
    Coordinate order{parameter, {}, -0.7F};
    Coordinate identity{parameter, {}, -3.5F};
    Coordinate evenness{parameter, {}, -2.0F};
    for (size_t i = 0; i < values.size(); ++i) {
      order.places.push_back(static_cast<float>(i) / static_cast<float>(values.size() - 1));
      identity.places.push_back(static_cast<float>(i));
      evenness.places.push_back(std::has_single_bit(static_cast<uint64_t>(values[i])) ? 1.0F : 0.0F);
    }
    coordinates.push_back(order);
    if (values.size() > 2) coordinates.push_back(identity);
    if (values.size() > 2 && std::ranges::min(evenness.places) != std::ranges::max(evenness.places))
      coordinates.push_back(evenness);
  }
  return coordinates;
}

// Matérn 3/2, from the square root of 3 times the scaled distance.
ArrayXXf matern(const ArrayXXf& distances) { return (1 + distances) * (-distances).exp(); }

}  // namespace

struct GaussianProcess::Model {
  static constexpr float kUsualLogNoise = -4;

  explicit Model(const Space& space) : coordinates(coordinates_of(space)), usual(std::ssize(coordinates) + 1) {
    for (Index c = 0; c < std::ssize(coordinates); ++c) usual[c] = coordinates[static_cast<size_t>(c)].usual_log_weight;
    usual[usual.size() - 1] = kUsualLogNoise;
    logs = usual;
  }

  [[nodiscard]] ArrayXXf placed(std::span<const Point> points) const {
    ArrayXXf places(std::ssize(points), std::ssize(coordinates));
    for (Index c = 0; c < places.cols(); ++c) {
      const Coordinate& coordinate = coordinates[static_cast<size_t>(c)];
      for (Index i = 0; i < places.rows(); ++i)
        places(i, c) = coordinate.places[points[static_cast<size_t>(i)][coordinate.parameter]];
    }
    return places;
  }

  [[nodiscard]] ArrayXXf distances(const ArrayXXf& left, const ArrayXXf& right) const {
    const ArrayXf weights = 3 * logs.exp();
    ArrayXXf squares = ArrayXXf::Zero(left.rows(), right.rows());
    for (Index j = 0; j < right.rows(); ++j) {
      for (Index c = 0; c < left.cols(); ++c)
        squares.col(j) += weights[c] * (left.col(c) - right(j, c)).square().min(1.0F);
    }
    return squares.sqrt();
  }

  [[nodiscard]] float noise() const { return std::exp(logs[logs.size() - 1]) + 1e-3F; }

  ArrayXXf factorize(const VectorXf& merits) {
    ArrayXXf apart = distances(known, known);
    MatrixXf covariance = matern(apart).matrix();
    covariance.diagonal().array() += noise();
    factor.compute(covariance);
    solved = factor.solve(merits);
    return apart;
  }

  // One step up the log likelihood, with a normal prior on each logarithm.
  void improve(const VectorXf& merits, float step) {
    const ArrayXXf apart = factorize(merits);
    const MatrixXf inverse = factor.solve(MatrixXf::Identity(known.rows(), known.rows()));
    const ArrayXXf pull = (solved * solved.transpose() - inverse).array();
    const ArrayXXf slope = -0.75F * pull * (-apart).exp();
    ArrayXf gradient = ArrayXf::Zero(logs.size());
    for (Index c = 0; c < known.cols(); ++c) {
      for (Index j = 0; j < known.rows(); ++j)
        gradient[c] += (slope.col(j) * (known.col(c) - known(j, c)).square().min(1.0F)).sum();
    }
    gradient[logs.size() - 1] = 0.5F * pull.matrix().trace();
    gradient = gradient * logs.exp() - (logs - usual) / 2.0F;
    logs += step * gradient / (gradient.abs() + 1);
  }

  std::vector<Coordinate> coordinates;
  /// The logarithms of each coordinate's weight, and last of the noise.
  ArrayXf usual, logs;
  ArrayXXf known;
  Eigen::LLT<MatrixXf> factor;
  VectorXf solved;
};

GaussianProcess::GaussianProcess(const Space& space) : model_(std::make_unique<Model>(space)) {}
GaussianProcess::~GaussianProcess() = default;

void GaussianProcess::fit(std::span<const Point> points, std::span<const double> merits, int steps) {
  model_->known = model_->placed(points);
  const VectorXf targets = Eigen::Map<const Eigen::VectorXd>(merits.data(), std::ssize(merits)).cast<float>();
  for (int step = 0; step < steps; ++step) model_->improve(targets, 0.5F);
  model_->factorize(targets);
}

std::vector<size_t> GaussianProcess::choose(std::span<const Point> candidates, std::span<const Pick> picks) const {
  const Model& model = *model_;
  const ArrayXXf places = model.placed(candidates);
  MatrixXf explained = matern(model.distances(model.known, places)).matrix();
  ArrayXf mean = (explained.transpose() * model.solved).array();
  model.factor.matrixL().solveInPlace(explained);
  ArrayXf variance = 1 - explained.colwise().squaredNorm().transpose().array();

  std::vector<size_t> chosen;
  std::vector<ArrayXf> earlier;
  for (const Pick& pick : picks.first(std::min(picks.size(), candidates.size()))) {
    const ArrayXf bound = mean + static_cast<float>(pick.optimism) * variance.max(0.0F).sqrt();
    Index best = 0;
    if (pick.among == 0 || bound.head(static_cast<Index>(pick.among)).maxCoeff(&best) == -HUGE_VALF)
      bound.maxCoeff(&best);
    chosen.push_back(static_cast<size_t>(best));
    mean[best] = -HUGE_VALF;

    ArrayXf shared = matern(model.distances(places, places.row(best))).col(0) -
                     (explained.transpose() * explained.col(best)).array();
    for (const ArrayXf& other : earlier) shared -= other * other[best];
    shared /= std::sqrt(std::max(variance[best], 0.0F) + model.noise());
    variance -= shared.square();
    earlier.push_back(std::move(shared));
  }
  return chosen;
}

}  // namespace hone::tuner
