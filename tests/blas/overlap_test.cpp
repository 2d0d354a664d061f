// An output may share a buffer with an input, but no element, unless the work is element by element.
#include "tests/blas/operands.hpp"

namespace hone::test {
namespace {

struct OneMatrix {
  static constexpr size_t kOrder = 32;

  Session session{find_device("")};
  Random random{1};
  Mirrored data{Precision::f32, kOrder* kOrder, random};

  OneMatrix() { data.upload(session); }

  [[nodiscard]] MatrixView block(size_t row, size_t column) const {
    return {data.buffer(), kOrder, column * kOrder + row};
  }

  [[nodiscard]] Status multiply(const MatrixView& a, const MatrixView& b, const MatrixView& c) const {
    return gemm<float>(kColumns, Transpose::no, Transpose::no, 8, 8, 8, 1, a, b, 0, c, session.queue());
  }

  void check_refused(Status status, std::string_view reason = "overlap") const {
    CHECK(status.code == HONE_INVALID_ARGUMENT);
    CHECK_MENTIONS(status.message(), reason);
    CHECK(data.error(session.queue) == 0);
  }
};

}  // namespace

TEST_CASE_FIXTURE(OneMatrix, "an output that overlaps an input is refused, and nothing is written") {
  auto* const memory = data.buffer();
  auto* const queue = session.queue();
  check_refused(multiply(block(0, 0), block(16, 16), block(0, 0)));
  check_refused(multiply(block(0, 0), block(16, 16), block(23, 9)));
  check_refused(omatcopy<float>(kColumns, Transpose::yes, 8, 8, 1, block(0, 0), block(0, 0), queue));
  check_refused(axpy<float>(9, 1, {memory, 0}, {memory, 1}, queue));
  check_refused(copy<float>(9, {memory, 0, -1}, {memory, 0, 1}, queue));
  check_refused(ger<float>(kColumns, 8, 8, 1, {memory, 0}, {memory, 900}, block(0, 0), queue));
  check_refused(trsm<float>(kColumns, Side::left, Triangle::lower, Transpose::no, Diagonal::unit, 8, 8, 1, block(0, 0),
                            block(7, 0), queue));

  const cl_buffer_region region{0, 1024};
  const cl::Buffer part = data.buffer.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
  check_refused(multiply(block(0, 0), block(16, 16), {part(), 8}));
}

TEST_CASE_FIXTURE(OneMatrix, "disjoint blocks of one matrix, and element-wise work in place, are allowed") {
  REQUIRE(multiply(block(8, 0), block(0, 8), block(8, 8)).ok());
  const auto at = [&](size_t row, size_t column) -> Number& { return data.values[column * kOrder + row]; };
  for (size_t i = 0; i < 64; ++i) {
    Number& sum = at(8 + i % 8, 8 + i / 8) = 0;
    for (size_t k = 0; k < 8; ++k) sum += at(8 + i % 8, k) * at(k, 8 + i / 8);
  }
  auto* const memory = data.buffer();
  REQUIRE(
      had<float>(kOrder, 1, {memory, 0, kOrder}, {memory, 1, kOrder}, 0, {memory, 0, kOrder}, session.queue()).ok());
  for (size_t column = 0; column < kOrder; ++column) at(0, column) *= at(1, column);
  CHECK(data.error(session.queue) == 0);
}

TEST_CASE_FIXTURE(OneMatrix, "a convolution is refused in place, and with a filter larger than the padded image") {
  hone_conv_description layer{HONE_F32,
                              HONE_NCHW,
                              {1, {4, 4}, {3, 3}, {1, 1}, {1, 1}, {1, 1}},
                              1,
                              1,
                              1,
                              {data.buffer(), 0},
                              {data.buffer(), 100},
                              {data.buffer(), 0},
                              {1}};
  check_refused(conv(layer, session.queue()));
  layer.result.offset = 500;
  layer.windows.kernel[0] = 7;
  check_refused(conv(layer, session.queue()), "filter");
}

}  // namespace hone::test
