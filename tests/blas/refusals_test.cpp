// The library under a driver that refuses what the OpenCL specification lets it refuse.
#include "tests/blas/operands.hpp"

namespace hone::test {
namespace {

using Floats = std::vector<float>;

// A call on three buffers, which may write the last two.
struct Trial {
  std::string_view name;
  std::function<Status(cl_mem a, cl_mem b, cl_mem c, cl_command_queue queue)> call;
};

Status transformed(hone_fft_description description, cl_mem input, cl_mem output, cl_command_queue queue) {
  description.in_place = input == output ? 1 : 0;
  FftPlan plan;
  const Status status = plan.create(description, queue);
  return status.ok() ? plan.execute({input}, {output}, queue) : status;
}

// Between them they use each family and each step.
std::vector<Trial> trials() {
  constexpr size_t n = 96;
  const auto plane = fft_description<float>(FftDirection::forward, {512, 16});
  auto real_line = fft_description<float>(FftDirection::forward, {64});
  real_line.real = 1;
#define TRIAL(name, ...)                                                                                \
  {                                                                                                     \
    name, [=]([[maybe_unused]] cl_mem a, [[maybe_unused]] cl_mem b, cl_mem c, cl_command_queue queue) { \
      return __VA_ARGS__;                                                                               \
    }                                                                                                   \
  }
  return {TRIAL("swap", swap<float>(n * n, {b}, {c}, queue)),
          TRIAL("nrm2", nrm2<float>(n * n, {a}, {c}, queue)),
          TRIAL("gemv", gemv<float>(kColumns, Transpose::yes, n, n, 1, {a, n}, {b}, 1, {c}, queue)),
          TRIAL("ger", ger<float>(kColumns, n, n, 1, {a}, {b}, {c, n}, queue)),
          TRIAL("omatcopy", omatcopy<float>(kColumns, Transpose::yes, n, n, 2, {a, n}, {c, n}, queue)),
          TRIAL("gemm", gemm<float>(kColumns, Transpose::no, Transpose::no, 4, 4, 4096, 1, {a, 4}, {b, 4096}, 1, {c, 4},
                                    queue)),
          TRIAL("symm", symm<float>(kColumns, Side::left, Triangle::lower, n, n, 1, {a, n}, {b, n}, 1, {c, n}, queue)),
          TRIAL("syrk", syrk<float>(kColumns, Triangle::lower, Transpose::no, n, n, 1, {a, n}, 1, {c, n}, queue)),
          TRIAL("trsm", trsm<float>(kColumns, Side::left, Triangle::lower, Transpose::no, Diagonal::unit, n, n, 1,
                                    {a, n}, {c, n}, queue)),
          TRIAL("fft in place", transformed(plane, c, c, queue)),
          TRIAL("real fft", transformed(real_line, a, c, queue))};
#undef TRIAL
}

// Sets one of the faulty driver's variables for a while.
class Fault {
 public:
  Fault(const char* name, const std::string& value) : name_(name), before_(environment(name)) {
    ::setenv(name, value.c_str(), 1);
  }
  Fault(const Fault&) = delete;
  Fault& operator=(const Fault&) = delete;
  ~Fault() { ::setenv(name_, before_.c_str(), 1); }

 private:
  const char* name_;
  std::string before_;
};

struct Result {
  Status status;
  Floats values;
};

class Rig {
 public:
  Rig() {
    Random random(1);
    for (float& value : start_) value = static_cast<float>(random() % 17) / 256;
  }

  /// On a new queue, so that no kernel has run yet. `shift` puts the data so many floats past an aligned host address.
  Result run(const Trial& trial, const char* variable = "FAULTS", const std::string& value = "",
             size_t shift = 0) const {
    const cl::CommandQueue queue(session_.context, session_.device);
    Floats host(3 * kCount + shift);
    std::vector<cl::Buffer> buffers;
    for (size_t i = 0; i < 3; ++i) {
      std::copy_n(&start_[i * kCount], kCount, &host[shift + i * kCount]);
      buffers.emplace_back(session_.context, shift > 0 ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR,
                           kCount * sizeof(float), &host[shift + i * kCount]);
    }
    const Fault fault(variable, value);
    Result result{trial.call(buffers[0](), buffers[1](), buffers[2](), queue()), Floats(3 * kCount)};
    for (size_t i = 0; i < 3; ++i)
      queue.enqueueReadBuffer(buffers[i], CL_TRUE, 0, kCount * sizeof(float), &result.values[i * kCount]);
    return result;
  }

  [[nodiscard]] const Floats& start() const { return start_; }

 private:
  static constexpr size_t kCount = 16384;
  Session session_{find_device("")};
  Floats start_ = Floats(3 * kCount);
};

bool agree(const Result& result, const Result& expected) {
  return result.status.ok() && std::ranges::equal(result.values, expected.values, [](float one, float other) {
           return std::abs(one - other) <= 1e-3 * (1 + std::abs(other));
         });
}

// Runs one of the skipped cases below in a process that has the faulty driver.
void run_under_faults(std::string_view test_case) {
  const std::string output = Sandbox().ok(formatted(
      "FAULT_DEVICE='gpu units=32 group=1024 local=32768' faulty hone-tests --no-skip --test-case='inner: {}'",
      test_case));
  CHECK(count_lines(output, {"test cases:", " 1 passed"}) == 1);
}

}  // namespace

TEST_CASE("inner: group limits" * doctest::skip()) {
  for (const Trial& trial : trials()) {
    const Result expected = Rig().run(trial);
    for (const int limit : {128, 1}) {
      const Fault fault("FAULT_DEVICE", formatted("{} kernel-group={}", environment("FAULT_DEVICE"), limit));
      CHECK_MESSAGE(agree(Rig().run(trial), expected), trial.name, " within ", limit, ": ",
                    std::string(hone_last_error()));
    }
  }
}

TEST_CASE("every routine works where kernels allow smaller groups than the device") {
  run_under_faults("group limits");
}

TEST_CASE("inner: refused launches" * doctest::skip()) {
  const Rig rig;
  for (const Trial& trial : trials()) {
    const Result expected = rig.run(trial);
    REQUIRE(expected.values != rig.start());
    // PoCL would compile every fallback in vain for the rest, which have only one launch.
    if (trial.name != "trsm" && trial.name != "syrk" && trial.name != "fft in place") continue;
    for (int accepted = 1;; ++accepted) {
      const Result result = rig.run(trial, "FAULT_LAUNCHES", formatted("{}", accepted));
      CHECK_MESSAGE((result.status.ok() ? agree(result, expected) : result.values == rig.start()), trial.name,
                    " after ", accepted);
      if (result.status.ok()) break;
      REQUIRE(accepted < 20);
    }
  }
}

TEST_CASE("a call whose later launches are refused leaves the caller's data as it was") {
  run_under_faults("refused launches");
}

TEST_CASE("inner: full device" * doctest::skip()) {
  const Session session(find_device(""));
  constexpr size_t k = 8192;
  Floats ones(64 * k, 1);
  const cl::Buffer a(session.context, CL_MEM_COPY_HOST_PTR, ones.size() * sizeof(float), ones.data());
  const cl::Buffer c = allocate(session.context, size_t{64} * 64 * sizeof(float));
  const auto corner = [&](size_t n, size_t depth) {
    const Status status = gemm<float>(kColumns, Transpose::no, Transpose::no, n, n, depth, 1, {a(), n}, {a(), depth}, 0,
                                      {c(), n}, session.queue());
    float value = 0;
    session.queue.enqueueReadBuffer(c, CL_TRUE, 0, sizeof value, &value);
    return status.ok() ? value : -1;
  };
  CHECK(corner(8, 8) == 8);
  {
    const Fault full("FAULT_FREE_BYTES", "1000");
    const float deep = corner(64, k);
    CHECK((deep == k || deep == -1));
    CHECK(corner(8, 8) == 8);
    CHECK(corner(8, 9) == 9);
  }
  CHECK(corner(64, k) == k);
}

TEST_CASE("scratch memory that the device cannot back does not harm later calls") { run_under_faults("full device"); }

TEST_CASE("every family takes host memory that is aligned only to its elements") {
  const Rig rig;
  for (const Trial& trial : trials()) CHECK_MESSAGE(agree(rig.run(trial, "FAULTS", "", 1), rig.run(trial)), trial.name);
}

}  // namespace hone::test
