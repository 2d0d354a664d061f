// Rotations against OpenBLAS, and the vector routines that BLAS lacks against their definitions.
#include <numeric>

#include "tests/blas/draws.hpp"

namespace hone::test {
namespace {

constexpr size_t kRotationLength = 5;

struct Vectors : Draws {
  Vectors() : Draws(Precision::f32, 11, 300) {}

  static Number& element(StridedVector& x, size_t n, size_t i) {
    return x.host()[(x.increment < 0 ? n - 1 - i : i) * static_cast<size_t>(std::abs(x.increment))];
  }

  // The reals of complex numbers are a vector with twice the increment.
  static double* reals(StridedVector& x) { return reinterpret_cast<double*>(x.host()); }

  StridedVector holding(std::span<const double> numbers) {
    StridedVector x = vector(numbers.size(), 1);
    std::ranges::copy(numbers, x.host());
    x.data.upload(session_);
    return x;
  }

  void expect(StridedVector& x, std::span<const double> numbers) {
    std::ranges::copy(numbers, x.host());
    double largest = 1;
    for (const double number : numbers) largest = std::max(largest, std::abs(number));
    CHECK(error(x) <= 16 * unit_roundoff(precision_) * largest);
  }

  static ArrayView at(const StridedVector& x, size_t i) { return {x.data.buffer(), x.offset + i}; }
};

}  // namespace

TEST_SUITE("portable kernels") {
  TEST_CASE_FIXTURE(Vectors, "rot and rotm agree with OpenBLAS, in each form of the rotation") {
    for (const double flag : {-2, -1, 0, 1}) {
      const size_t n = size();
      const std::array<double, kRotationLength> numbers = {flag, 2, -3, 0.5, 4};
      StridedVector x = vector(n), y = vector(n);
      const StridedVector rotation = holding(numbers);
      REQUIRE(rot<float>(n, x.view(), y.view(), 0.5, -2, queue()).ok());
      cblas_drot(int(n), reals(x), 2 * x.increment, reals(y), 2 * y.increment, 0.5, -2);
      REQUIRE(rotm<float>(n, x.view(), y.view(), rotation.array(), queue()).ok());
      cblas_drotm(int(n), reals(x), 2 * x.increment, reals(y), 2 * y.increment, numbers.data());
      CHECK(error(x) + error(y) == 0);
    }
  }

  TEST_CASE_FIXTURE(Vectors, "axpby takes ratios of numbers in buffers, and refuses one that it would overwrite") {
    const size_t n = size() + 2;
    StridedVector x = vector(n), y = vector(n, 1);
    const StridedVector numbers = holding(std::array{6.0, 2.0, 4.0});
    const auto number = [](const StridedVector& all, size_t i) {
      return hone_number{all.data.buffer(), all.offset + i};
    };
    const hone_scalar alpha = {-1, number(numbers, 0), number(numbers, 1)}, beta = {2, {}, number(numbers, 2)};
    REQUIRE(axpby_indirect<float>(n, alpha, x.view(), beta, y.view(), queue()).ok());
    for (size_t i = 0; i < n; ++i) element(y, n, i) = -3.0 * element(x, n, i) + 0.5 * element(y, n, i);
    CHECK(error(y) == 0);
    CHECK_MENTIONS(axpy_indirect<float>(n, {1, number(y, 1)}, x.view(), y.view(), queue()).message(), "overlap");
    CHECK_MENTIONS(scal_indirect<float>(n, {.imaginary_scale = 1}, y.view(), queue()).message(), "imaginary");
  }

  TEST_CASE_FIXTURE(Vectors, "rotg agrees with OpenBLAS") {
    using Numbers = std::array<double, 4>;
    for (Numbers v : {Numbers{3, 4}, {-4, 3}, {3, -4}, {0, 2}, {-2, 0}, {0, 0}, {3e30, 4e30}, {3e-30, 4e-30}}) {
      INFO(v[0], " ", v[1]);
      StridedVector x = holding(v);
      REQUIRE(rotg<float>(at(x, 0), at(x, 1), at(x, 2), at(x, 3), queue()).ok());
      cblas_drotg(v.data(), &v[1], &v[2], &v[3]);
      expect(x, v);
    }
  }

  TEST_CASE_FIXTURE(Vectors, "rotmg agrees with OpenBLAS") {
    using Numbers = std::array<double, 4 + kRotationLength>;
    for (Numbers v : {Numbers{2, 3, 5, 1},
                      {2, 3, 1, 5},
                      {2, 3, 1, 0},
                      {-1, 3, 1, 2},
                      {1, -3, 1, 2},
                      {1e-9, 1e-9, 2, 1},
                      {1e9, 4e9, 1, 2}}) {
      INFO(v[0], " ", v[1], " ", v[2], " ", v[3]);
      StridedVector x = holding(v);
      REQUIRE(rotmg<float>(at(x, 0), at(x, 1), at(x, 2), at(x, 3), at(x, 4), queue()).ok());
      cblas_drotmg(v.data(), &v[1], &v[2], v[3], &v[4]);
      expect(x, v);
    }
  }

  TEST_CASE_FIXTURE(Vectors, "each vector of a batch has its own scalar and offsets") {
    const size_t n = size();
    const std::vector<float> alphas = {2, 0, -3};
    const std::vector<size_t> from = {7, 0, 3}, to = {2 * n + 1, 4 * n + 4, 0};
    StridedVector x = vector(n + 7, 1), y = vector(6 * n + 4, 1);
    REQUIRE(axpy_batched<float>(n, alphas.data(), {x.data.buffer(), -1, from.data()}, {y.data.buffer(), 2, to.data()},
                                alphas.size(), queue())
                .ok());
    for (size_t i = 0; i < alphas.size(); ++i) {
      const Number alpha = alphas[i];
      cblas_zaxpy(int(n), &alpha, &x.data.values[from[i]], -1, &y.data.values[to[i]], 2);
    }
    CHECK(error(y) == 0);
  }
}

TEST_CASE_FIXTURE(Vectors, "had multiplies element by element") {
  for (size_t round = 0; round < 4; ++round) {
    draw_options();
    const size_t n = size();
    StridedVector x = vector(n), y = vector(n), z = vector(n);
    REQUIRE(had<float>(n, 2, x.view(), y.view(), scalar<float>(beta_), z.view(), queue()).ok());
    for (size_t i = 0; i < n; ++i)
      element(z, n, i) = 2.0 * element(x, n, i) * element(y, n, i) + beta_ * element(z, n, i);
    CHECK(error(z) == 0);
  }
}

TEST_CASE_FIXTURE(Vectors, "the searches find the first of equals, and sum keeps signs") {
  const size_t n = 40 * size();
  StridedVector x = vector(n, 2), total = vector(1, 1);
  std::vector<double> values(n);
  for (size_t i = 0; i < n; ++i) element(x, n, i) = values[i] = static_cast<double>(random_() % 801) - 500;
  x.data.upload(session_);

  std::array<cl_uint, 3> found{};
  const cl::Buffer places = allocate(session_.context, sizeof found);
  REQUIRE(iamin<float>(n, x.view(), {places(), 0}, queue()).ok());
  REQUIRE(imax<float>(n, x.view(), {places(), 1}, queue()).ok());
  REQUIRE(imin<float>(n, x.view(), {places(), 2}, queue()).ok());
  session_.queue.enqueueReadBuffer(places, CL_TRUE, 0, sizeof found, found.data());
  CHECK(found[0] ==
        std::ranges::min_element(values, {}, [](double value) { return std::abs(value); }) - values.begin());
  CHECK(found[1] == std::ranges::max_element(values) - values.begin());
  CHECK(found[2] == std::ranges::min_element(values) - values.begin());

  REQUIRE(sum<float>(n, x.view(), {total.data.buffer(), total.offset}, queue()).ok());
  *total.host() = std::accumulate(values.begin(), values.end(), 0.0);
  CHECK(error(total) == 0);
}

}  // namespace hone::test
