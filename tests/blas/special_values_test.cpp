// Infinities, NaNs and other edges, with the results of the reference BLAS.
#include "tests/blas/operands.hpp"

namespace hone::test {
namespace {

constexpr float kInfinity = HUGE_VALF;
using Floats = std::vector<float>;
using Complex = std::complex<float>;

struct Values {
  Session session{find_device("")};
  cl::Buffer one = holding({1, 0});

  [[nodiscard]] cl::Buffer holding(Floats values) const {
    return {session.context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(float), values.data()};
  }

  template <typename Value = float>
  [[nodiscard]] std::vector<Value> in(const cl::Buffer& buffer) const {
    std::vector<Value> values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(Value));
    session.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(Value), values.data());
    return values;
  }

  template <typename Element>
  [[nodiscard]] Floats product(size_t k, Element alpha, Element beta, Floats start) const {
    const cl::Buffer c = holding(std::move(start));
    REQUIRE(gemm<Element>(Layout::column_major, Transpose::no, Transpose::no, 1, 1, k, alpha, {one(), 1}, {one(), 1},
                          beta, {c(), 1}, session.queue())
                .ok());
    return in(c);
  }
};

}  // namespace

TEST_CASE_FIXTURE(Values, "an empty sum is not multiplied by alpha") {
  CHECK(product<float>(0, kInfinity, 2, {3}) == Floats{6});
}

TEST_CASE_FIXTURE(Values, "a complex factor of 1 leaves an infinity alone") {
  CHECK(product<Complex>(1, 1, 1, {kInfinity, 0}) == Floats{kInfinity, 0});
  const cl::Buffer x = holding({kInfinity, 0});
  REQUIRE(scal<Complex>(1, 1, {x()}, session.queue()).ok());
  REQUIRE(
      gemv<Complex>(Layout::column_major, Transpose::no, 1, 1, 1, {one(), 1}, {one()}, 1, {x()}, session.queue()).ok());
  CHECK(in(x) == Floats{kInfinity, 0});
}

TEST_CASE_FIXTURE(Values, "iamax passes over a NaN, unless it comes first") {
  const auto largest = [&](const Floats& values) {
    const cl::Buffer x = holding(values);
    const cl::Buffer index = holding({9});
    REQUIRE(iamax<float>(values.size(), {x()}, {index()}, session.queue()).ok());
    return in<cl_uint>(index).front();
  };
  CHECK(largest({NAN, 1, 5}) == 0);
  CHECK(largest({1, NAN, 5}) == 2);
}

TEST_CASE_FIXTURE(Values, "iamax tells apart complex numbers whose parts add up to more than a float holds") {
  const cl::Buffer x = holding({2e38F, 2e38F, 3e38F, 3e38F});
  REQUIRE(iamax<Complex>(2, {x()}, {one()}, session.queue()).ok());
  CHECK(in<cl_uint>(one).front() == 1);
}

TEST_CASE_FIXTURE(Values, "a NaN in trmm's B spoils only the results that depend on it") {
  constexpr size_t m = 64, n = 8;
  for (const size_t row : {m - 1, m - 20}) {
    Floats values(m * n, 1);
    values[row] = NAN;
    const cl::Buffer a = holding(Floats(m * m, 1));
    const cl::Buffer b = holding(values);
    REQUIRE(trmm<float>(kColumns, Side::left, Triangle::lower, Transpose::no, Diagonal::non_unit, m, n, 1, {a(), m},
                        {b(), m}, session.queue())
                .ok());
    const Floats result = in(b);
    CHECK(std::ranges::count_if(result, [](float value) { return std::isnan(value); }) == m - row);
    CHECK(result[row - 1] == static_cast<float>(row));
  }
}

TEST_CASE_FIXTURE(Values, "GELU and SiLU of minus infinity are 0") {
  for (const hone_activation activation : {HONE_GELU, HONE_SILU}) {
    const cl::Buffer a = holding({-kInfinity});
    const cl::Buffer c = holding({9});
    hone_matmul_description product =
        matmul_description(kColumns, 1, 1, 1, {HONE_F32, a()}, {HONE_F32, one()}, {HONE_F32, c()});
    product.epilogue.activation = activation;
    REQUIRE(matmul(product, session.queue()).ok());
    CHECK(in(c) == Floats{0});
  }
}

TEST_CASE_FIXTURE(Values, "what lies between the steps of an f16 routine does not overflow") {
  const auto halves = [&](const std::vector<Number>& values) {
    Random unused(0);
    Mirrored mirrored(Precision::f16, 0, unused);
    mirrored.values = values;
    mirrored.upload(session);
    return mirrored;
  };
  Mirrored c = halves({60000});
  REQUIRE(syrk<Half>(kColumns, Triangle::lower, Transpose::no, 1, 1, -1, {halves({256}).buffer(), 1}, 1,
                     {c.buffer(), 1}, session.queue())
              .ok());
  c.values = {-5536};
  CHECK(c.error(session.queue) == 0);

  c = halves({0, 7, 0, 0});
  REQUIRE(syr2k<Half>(kColumns, Triangle::lower, Transpose::no, 2, 1, 1, {halves({300, 300}).buffer(), 2},
                      {halves({300, -300}).buffer(), 2}, 0, {c.buffer(), 2}, session.queue())
              .ok());
  CHECK(in<uint16_t>(c.buffer)[1] % 0x8000 == 0);

  constexpr size_t n = 256;
  std::vector<Number> diagonal(n * n);
  for (size_t i = 0; i < n; ++i) diagonal[i * (n + 1)] = 1000;
  Mirrored b = halves(std::vector<Number>(4 * n, 1000));
  REQUIRE(trsm<Half>(kColumns, Side::left, Triangle::lower, Transpose::no, Diagonal::non_unit, n, 4, 100,
                     {halves(diagonal).buffer(), n}, {b.buffer(), n}, session.queue())
              .ok());
  b.values.assign(4 * n, 100);
  CHECK(b.error(session.queue) == 0);
}

TEST_CASE_FIXTURE(Values, "copy takes increments of 0, and the last element stays") {
  const cl::Buffer x = holding({1, 2, 3});
  const cl::Buffer y = holding({9, 9});
  REQUIRE(copy<float>(3, {x(), 0, 0}, {y(), 0, 0}, session.queue()).ok());
  REQUIRE(copy<float>(3, {x(), 0, 1}, {y(), 1, 0}, session.queue()).ok());
  CHECK(in(y) == Floats{1, 3});
}

}  // namespace hone::test
