// BLAS's rules for the edge cases, and the library's for queues, contexts and threads.
#include <numeric>
#include <thread>

#include "tests/blas/operands.hpp"

namespace hone::test {
namespace {

using Floats = std::vector<float>;
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

struct OnDevice {
  Session session{find_device("")};
  cl_command_queue queue = session.queue();

  OnDevice() = default;
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() { hone_release(session.context()); }

  [[nodiscard]] cl::Buffer filled(Floats values) const {
    return {session.context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(float), values.data()};
  }
  [[nodiscard]] Floats read(const cl::Buffer& buffer) const {
    Floats values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(float));
    session.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(float), values.data());
    return values;
  }
  [[nodiscard]] float norm(const Floats& values) const {
    const cl::Buffer result = filled({kNan});
    CHECK(nrm2<float>(values.size(), filled(values)(), result(), queue).ok());
    return read(result)[0];
  }

  // Multiplies ones by a triangle of ones and solves back. Only the events order the two.
  [[nodiscard]] bool round_trip(const cl::CommandQueue& on, size_t n) const {
    const cl::Buffer a = filled(Floats(n * n, 1));
    const cl::Buffer b = filled(Floats(n * n, 1));
    for (const auto routine : {trmm<float>, trsm<float>}) {
      cl::Event done;
      const Status status = routine(kColumns, Side::left, Triangle::lower, Transpose::no, Diagonal::unit, n, n, 1,
                                    {a(), n}, {b(), n}, on(), &done());
      if (!status.ok() || done.wait() != CL_SUCCESS) return false;
    }
    return read(b) == Floats(n * n, 1);
  }
};

}  // namespace

TEST_CASE_FIXTURE(OnDevice, "a zero scalar keeps its operands from being read, and empty sizes return quickly") {
  const auto multiply = [&](size_t m, size_t k, float alpha, cl_mem ab, float beta, cl_mem c,
                            cl_event* event = nullptr) {
    return gemm<float>(kColumns, Transpose::no, Transpose::no, m, 2, k, alpha, {ab, 2}, {ab, 2}, beta, {c, 2}, queue,
                       event)
        .ok();
  };
  const cl::Buffer nans = filled(Floats(4, kNan));
  const cl::Buffer c = filled(Floats(4, kNan));
  CHECK(multiply(2, 2, 1, filled({1, 2, 3, 4})(), 0, c()));
  CHECK(read(c) == Floats{7, 10, 15, 22});
  CHECK(multiply(2, 2, 0, nans(), 2, c()));
  CHECK(multiply(2, 0, 1, nullptr, -1, c()));
  cl::Event done;
  CHECK(multiply(0, 2, 1, nullptr, 0, c(), &done()));
  CHECK(done.wait() == CL_SUCCESS);
  CHECK(axpy<float>(4, 0, nans(), c(), queue).ok());
  CHECK(scal<float>(4, 3, {c(), 0, -1}, queue).ok());
  CHECK(ger<float>(kColumns, 2, 2, 0, nans(), nans(), {c(), 2}, queue).ok());
  CHECK(gemv<float>(kColumns, Transpose::no, 2, 0, 1, {nans(), 2}, nans(), 0, c(), queue).ok());
  CHECK(read(c) == Floats{-14, -20, -30, -44});
  CHECK(syrk<float>(kColumns, Triangle::lower, Transpose::no, 2, 2, 0, {nans(), 2}, -1, {c(), 2}, queue).ok());
  CHECK(
      symm<float>(kColumns, Side::left, Triangle::lower, 2, 2, 0, {nans(), 2}, {nans(), 2}, 0.5, {c(), 2}, queue).ok());
  CHECK(read(c) == Floats{7, 10, -15, 22});
  CHECK(dot<float>(0, nullptr, nullptr, {c(), 1}, queue).ok());
  CHECK(asum<float>(4, {nans(), 0, -1}, {c(), 2}, queue).ok());
  CHECK(read(c) == Floats{7, 0, 0, 22});
  CHECK(trsm<float>(kColumns, Side::left, Triangle::lower, Transpose::no, Diagonal::non_unit, 2, 2, 0, {c(), 2},
                    {nans(), 2}, queue)
            .ok());
  CHECK(read(nans) == Floats(4, 0));
}

TEST_CASE_FIXTURE(OnDevice, "the other triangle and a unit diagonal are never read") {
  const cl::Buffer a = filled({kNan, 2, kNan, kNan});
  const cl::Buffer b = filled({1, 1});
  CHECK(trmm<float>(kColumns, Side::left, Triangle::lower, Transpose::no, Diagonal::unit, 2, 1, 1, {a(), 2}, {b(), 2},
                    queue)
            .ok());
  CHECK(read(b) == Floats{1, 3});
  CHECK(trsv<float>(kColumns, Triangle::lower, Transpose::no, Diagonal::unit, 2, {a(), 2}, b(), queue).ok());
  CHECK(read(b) == Floats{1, 1});
}

TEST_CASE_FIXTURE(OnDevice, "nrm2 neither overflows nor vanishes") {
  for (const float scale : {1e-30F, 1.0F, 1e30F}) CHECK(norm({3 * scale, 0, 4 * scale}) / scale == doctest::Approx(5));
  CHECK(norm({1e-30F, 1, 1e30F}) == doctest::Approx(1e30F));
  CHECK(std::isnan(norm({1e30F, kNan})));
}

TEST_CASE_FIXTURE(OnDevice, "wrong arguments get a status and a sentence") {
  const cl::Buffer four = filled({1, 2, 3, 4});
  const auto multiply = [&](size_t m, cl_mem ab, cl_mem c) {
    return hone_sgemm(HONE_COLUMN_MAJOR, HONE_NO_TRANSPOSE, HONE_NO_TRANSPOSE, m, 2, 2, 1, ab, 0, 2, ab, 0, 2, 0, c, 0,
                      2, queue, nullptr);
  };
  CHECK(multiply(2, four(), filled({1, 2, 3})()) == HONE_BUFFER_TOO_SMALL);
  CHECK_MENTIONS(hone_last_error(), "the buffer of C is too small: it has 12 bytes, and 16 are needed");
  CHECK(multiply(3, four(), four()) == HONE_INVALID_ARGUMENT);
  CHECK_MENTIONS(hone_last_error(), "lda");
  CHECK(multiply(2, nullptr, four()) == HONE_INVALID_ARGUMENT);
  CHECK(multiply(SIZE_MAX, four(), four()) == HONE_INVALID_ARGUMENT);
  CHECK_MENTIONS(axpy<float>(2, 1, four(), {four(), 0, 0}, queue).message(), "incy is 0");
  CHECK_MENTIONS(dot<float>(2, four(), four(), {four(), 4}, queue).message(), "the buffer of the result is too small");
  CHECK_MENTIONS(
      syrk<float>(kColumns, Triangle::lower, Transpose::no, 2, 1, 1, {four(), 2}, 0, {four(), 1}, queue).message(),
      "the leading dimension of C is 1, and must be at least 2");
  CHECK_MENTIONS(
      trsv<float>(kColumns, Triangle{}, Transpose::no, Diagonal::unit, 2, {four(), 2}, four(), queue).message(),
      "0 is not a hone_triangle");
}

TEST_CASE_FIXTURE(OnDevice, "each call has its own size, scalar and offset, whichever of them the last one shared") {
  constexpr size_t kLength = 400;
  Floats xs(kLength);
  std::iota(xs.begin(), xs.end(), 1.0F);
  Floats expected(kLength);
  const cl::Buffer x = filled(xs);
  const cl::Buffer y = filled(expected);
  Random random(5);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  size_t n = 1;
  size_t offset = 0;
  float alpha = 1;
  for (int call = 0; call < 1000; ++call) {
    if (random() % 2 == 0) n = 1 + random() % 300;
    if (random() % 2 == 0) offset = 8 * (random() % 10);
    if (random() % 2 == 0) alpha = static_cast<float>(random() % 5) - 2;
    REQUIRE(axpy<float>(n, alpha, {x(), offset}, y(), queue).ok());
    for (size_t i = 0; i < n; ++i) expected[i] += alpha * xs[offset + i];
  }
  CHECK(read(y) == expected);
}

TEST_CASE_FIXTURE(OnDevice, "a buffer is not taken for a released one that had the same handle") {
  const cl::Buffer y = filled(Floats(64));
  for (int round = 0; round < 50; ++round) {
    {
      const cl::Buffer large = filled(Floats(64));
      for (int call = 0; call < 2; ++call) REQUIRE(axpy<float>(64, 1, large(), y(), queue).ok());
      session.finish();
    }
    CHECK_MENTIONS(axpy<float>(64, 1, filled(Floats(63))(), y(), queue).message(), "is too small");
  }
}

TEST_CASE_FIXTURE(OnDevice,
                  "calls on an out-of-order queue do not share their scratch memory, and give the same bits") {
  const cl::CommandQueue unordered(session.context, session.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  constexpr size_t kDepth = 40'000;
  Floats values(8 * kDepth);
  for (size_t i = 0; i < values.size(); ++i) values[i] = std::sin(static_cast<float>(i));
  const cl::Buffer ab = filled(values);
  std::vector<cl::Buffer> results;
  std::vector<cl::Event> events(8);
  for (size_t i = 0; i < events.size(); ++i) {
    results.push_back(filled(Floats(16)));
    const MatrixView factor(ab(), 4, i % 2 * 4 * kDepth);
    REQUIRE(syrk<float>(kColumns, Triangle::upper, Transpose::no, 4, kDepth, 1, factor, 0, {results[i](), 4},
                        unordered(), &events[i]())
                .ok());
  }
  cl::WaitForEvents(events);
  CHECK(read(results[0]) != read(results[1]));
  for (size_t i = 2; i < results.size(); ++i) CHECK(read(results[i]) == read(results[i % 2]));
  CHECK(round_trip(unordered, 200));
}

TEST_CASE_FIXTURE(OnDevice, "threads may share a queue, or each have a context that they release") {
  std::array<bool, 6> right{};
  std::vector<std::jthread> threads;
  for (size_t i = 0; i < right.size(); ++i) {
    threads.emplace_back([&, i] {
      right.at(i) = true;
      for (size_t n = 70 + i; n < 130; n += 20)
        right.at(i) &= i % 2 == 0 ? round_trip(session.queue, n) : [n] {
          const OnDevice own;
          return own.round_trip(own.session.queue, n);
        }();
    });
  }
  threads.clear();
  CHECK(std::ranges::count(right, true) == std::ssize(right));
}

TEST_CASE("Hone lets go of a context when it is asked to, or when its queues are gone") {
  for (const bool asked : {true, false}) {
    const OnDevice kept;
    const auto references = [&] { return kept.session.context.getInfo<CL_CONTEXT_REFERENCE_COUNT>(); };
    const cl_uint before = references();
    CHECK(kept.round_trip(cl::CommandQueue(kept.session.context, kept.session.device), 70));
    CHECK(references() > before);
    if (asked) hone_release(kept.session.context());
    // A driver may drop its own references a moment after a command ends.
    for (int attempt = 0; attempt < 5000 && references() > before; ++attempt) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      if (!asked) CHECK(OnDevice().norm({3, 4}) == 5);
    }
    CHECK(references() == before);
  }
}

}  // namespace hone::test
