// The public API against OpenBLAS.
#include <cblas.h>

#include <hone/hone.hpp>

#include "runtime/devices.hpp"
#include "tests/support/support.hpp"

namespace hone::test {
namespace {

// A batch of matrices with gaps, on the host in c64 and on the device in the precision under test.
struct Matrices {
  Precision precision;
  size_t ld, offset, stride;
  std::vector<Number> values;
  cl::Buffer buffer;

  Matrices(const Session& session, Precision type, size_t line_length, size_t lines, size_t batch, Random& random)
      : precision(type),
        ld(line_length + random() % 3),
        offset(random() % 5),
        stride(ld * lines + random() % 4),
        values(offset + batch * stride) {
    std::vector<std::byte> bytes(values.size() * element_bytes(type));
    // Small integers keep every sum exact.
    const auto draw = [&] { return static_cast<double>(random() % 5) - 2; };
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = {draw(), is_complex(type) ? draw() : 0};
      encode(type, values[i], &bytes[i * element_bytes(type)]);
    }
    buffer = cl::Buffer(session.context, CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data());
  }

  [[nodiscard]] MatrixView view() const { return {buffer(), ld, offset, stride}; }
  Number* host(size_t matrix) { return &values[offset + matrix * stride]; }

  [[nodiscard]] bool device_agrees(const cl::CommandQueue& queue) const {
    std::vector<std::byte> expected(values.size() * element_bytes(precision));
    std::vector<std::byte> actual(expected.size());
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, actual.size(), actual.data());
    for (size_t i = 0; i < values.size(); ++i) {
      const size_t at = i * element_bytes(precision);
      encode(precision, values[i], &expected[at]);
      if (decode(precision, &expected[at]) != decode(precision, &actual[at])) return false;
    }
    return true;
  }
};

template <typename Element>
void compare_with_openblas(Precision precision, size_t rounds) {
  const Session session(find_device(""));
  if (!describe(session.device).supports(precision)) return;
  Random random(static_cast<uint64_t>(precision));
  for (size_t round = 0; round < rounds; ++round) {
    const size_t m = 1 + random() % 70;
    const size_t n = 1 + random() % 70;
    const size_t k = 1 + random() % 300;
    const size_t batch = 1 + random() % 3;
    const bool rows = random() % 2 == 0;
    const auto transa = static_cast<Transpose>(HONE_NO_TRANSPOSE + (round + 2) % 3);
    const auto transb = static_cast<Transpose>(HONE_NO_TRANSPOSE + round / 3 % 3);
    const auto make = [&](bool flipped, size_t height, size_t width) {
      return Matrices(session, precision, flipped != rows ? width : height, flipped != rows ? height : width, batch,
                      random);
    };
    Matrices a = make(transa != Transpose::no, m, k);
    Matrices b = make(transb != Transpose::no, k, n);
    Matrices c = make(false, m, n);
    const Number alpha = 2;
    const Number beta = round % 2 == 0 ? -1 : 0;
    const Layout layout = rows ? Layout::row_major : Layout::column_major;
    REQUIRE(gemm_strided_batched<Element>(layout, transa, transb, m, n, k, 2, a.view(), b.view(),
                                          static_cast<float>(beta.real()), c.view(), batch, session.queue())
                .ok());
    for (size_t i = 0; i < batch; ++i) {
      cblas_zgemm(static_cast<CBLAS_ORDER>(layout), static_cast<CBLAS_TRANSPOSE>(transa),
                  static_cast<CBLAS_TRANSPOSE>(transb), int(m), int(n), int(k), &alpha, a.host(i), int(a.ld), b.host(i),
                  int(b.ld), &beta, c.host(i), int(c.ld));
    }
    CHECK_MESSAGE(c.device_agrees(session.queue), name(precision), " round ", round);
  }
  hone_release(session.context());
}

struct Small {
  Session session{find_device("")};

  [[nodiscard]] cl::Buffer filled(std::vector<float> values) const {
    return {session.context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(float), values.data()};
  }
  [[nodiscard]] std::vector<float> read(const cl::Buffer& buffer) const {
    std::vector<float> values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(float));
    session.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(float), values.data());
    return values;
  }
  hone_status multiply(size_t m, size_t k, float alpha, cl_mem ab, float beta, cl_mem c,
                       cl_event* event = nullptr) const {
    return hone_sgemm(HONE_COLUMN_MAJOR, HONE_NO_TRANSPOSE, HONE_NO_TRANSPOSE, m, 2, k, alpha, ab, 0, 2, ab, 0, 2, beta,
                      c, 0, 2, session.queue(), event);
  }
};

}  // namespace

TEST_CASE("GEMM agrees with OpenBLAS in each precision, layout and transpose") {
  compare_with_openblas<float>(Precision::f32, 18);
  compare_with_openblas<double>(Precision::f64, 3);
  compare_with_openblas<Half>(Precision::f16, 2);
  compare_with_openblas<BFloat16>(Precision::bf16, 2);
  compare_with_openblas<std::complex<float>>(Precision::c32, 9);
  compare_with_openblas<std::complex<double>>(Precision::c64, 2);
}

TEST_CASE_FIXTURE(Small, "a zero scalar keeps its operands from being read, and empty sizes return quickly") {
  const float nan = std::nanf("");
  const cl::Buffer c = filled({nan, nan, nan, nan});
  CHECK(multiply(2, 2, 1, filled({1, 2, 3, 4})(), 0, c()) == HONE_SUCCESS);
  CHECK(read(c) == std::vector<float>{7, 10, 15, 22});
  CHECK(multiply(2, 2, 0, filled({nan, nan, nan, nan})(), 2, c()) == HONE_SUCCESS);
  CHECK(multiply(2, 0, 1, nullptr, -1, c()) == HONE_SUCCESS);
  cl::Event done;
  CHECK(multiply(0, 2, 1, nullptr, 0, c(), &done()) == HONE_SUCCESS);
  CHECK(done.wait() == CL_SUCCESS);
  CHECK(read(c) == std::vector<float>{-14, -20, -30, -44});
}

TEST_CASE_FIXTURE(Small, "wrong arguments get a status and a sentence") {
  const cl::Buffer four = filled({1, 2, 3, 4});
  CHECK(multiply(2, 2, 1, four(), 0, filled({1, 2, 3})()) == HONE_BUFFER_TOO_SMALL);
  CHECK_MENTIONS(hone_last_error(), "the buffer of C is too small: it has 12 bytes, and 16 are needed");
  CHECK(multiply(3, 2, 1, four(), 0, four()) == HONE_INVALID_ARGUMENT);
  CHECK_MENTIONS(hone_last_error(), "lda");
  CHECK(multiply(2, 2, 1, nullptr, 0, four()) == HONE_INVALID_ARGUMENT);
  CHECK(multiply(SIZE_MAX, 2, 1, four(), 0, four()) == HONE_INVALID_ARGUMENT);
}

TEST_CASE("calls on an out-of-order queue do not share their scratch memory, and give the same bits each time") {
  const Small small;
  const cl::CommandQueue queue(small.session.context, small.session.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  constexpr size_t kDepth = 40'000;
  std::vector<float> values(8 * kDepth);
  for (size_t i = 0; i < values.size(); ++i) values[i] = std::sin(static_cast<float>(i));
  const cl::Buffer ab = small.filled(values);
  std::vector<cl::Buffer> results;
  std::vector<cl::Event> events(8);
  for (size_t i = 0; i < events.size(); ++i) {
    results.push_back(small.filled(std::vector<float>(16)));
    const MatrixView factor(ab(), 4, i % 2 * 4 * kDepth);
    REQUIRE(gemm<float>(Layout::column_major, Transpose::no, Transpose::yes, 4, 4, kDepth, 1, factor, factor, 0,
                        {results[i](), 4}, queue(), &events[i]())
                .ok());
  }
  cl::WaitForEvents(events);
  CHECK(small.read(results[0]) != small.read(results[1]));
  for (size_t i = 2; i < results.size(); ++i) CHECK(small.read(results[i]) == small.read(results[i % 2]));
}

}  // namespace hone::test
