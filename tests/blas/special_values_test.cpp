// Infinities and NaNs, with the results of the reference BLAS.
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

}  // namespace hone::test
