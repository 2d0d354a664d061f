// The public transforms, and the host's reference for them, against FFTW.
#include <fftw3.h>

#include "kernels/fft/family.hpp"
#include "tests/blas/operands.hpp"

namespace hone::test {
namespace {

namespace fft = kernels::fft;

// FFTW's guru interface takes the same strides. It gets a copy, as it may overwrite its input.
void transform_by_fftw(const Problem& p, std::vector<double> input, std::vector<double>& output) {
  const fft::Side in = fft::Side::input(p);
  const fft::Side out = fft::Side::output(p);
  std::array<fftw_iodim64, 4> axes{};
  for (size_t i = 0; i < axes.size(); ++i)
    axes.at(3 - i) = {p[fft::kNx + i], p[fft::kInStrides + i], p[fft::kOutStrides + i]};
  const auto complex = [](double& first) { return reinterpret_cast<fftw_complex*>(&first); };
  double& from = input[in.offset];
  double& to = output[out.offset];
  const int sign = p[fft::kDirection] == fft::kForward ? FFTW_FORWARD : FFTW_BACKWARD;
  fftw_plan plan =
      !in.is_complex ? fftw_plan_guru64_dft_r2c(3, &axes[1], 1, axes.data(), &from, complex(to), FFTW_ESTIMATE)
      : !out.is_complex
          ? fftw_plan_guru64_dft_c2r(3, &axes[1], 1, axes.data(), complex(from), &to, FFTW_ESTIMATE)
          : fftw_plan_guru64_dft(3, &axes[1], 1, axes.data(), complex(from), complex(to), sign, FFTW_ESTIMATE);
  REQUIRE(plan != nullptr);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
}

struct FftCase {
  FftCase(std::string_view text, Precision precision)
      : problem(fft::routine().parse(precision, Settings::parse(text))),
        in(fft::Side::input(problem)),
        out(fft::Side::output(problem)) {
    Random random(stable_hash(text));
    input.resize(static_cast<size_t>(std::max(in.offset + in.extent(), out.offset + out.extent())));
    for (double& value : input) value = static_cast<double>(random() % 2048) / 1024 - 1;
    expected.assign(input.size(), std::nan(""));
    transform_by_fftw(problem, input, expected);
  }

  [[nodiscard]] hone_fft_description description() const {
    const auto at = [&](size_t field) { return static_cast<size_t>(problem[field]); };
    const auto layout = [&](size_t first) {
      return hone_fft_layout{{at(first + 2), at(first + 1), at(first)}, at(first + 3)};
    };
    return {static_cast<hone_precision>(problem.precision),
            problem[fft::kDirection] == fft::kForward ? HONE_FFT_FORWARD : HONE_FFT_BACKWARD,
            3,
            {at(fft::kNz), at(fft::kNy), at(fft::kNx)},
            at(fft::kBatch),
            static_cast<int>(problem[fft::kReal]),
            static_cast<int>(problem[fft::kInPlace]),
            layout(fft::kInStrides),
            layout(fft::kOutStrides),
            0.5};
  }

  Problem problem;
  fft::Side in, out;
  /// NaN where there is no result.
  std::vector<double> input, expected;
};

struct FftDevice {
  Session session{find_device("")};

  template <typename Real>
  cl::Buffer upload(const std::vector<double>& values) {
    std::vector<Real> narrow(values.begin(), values.end());
    return {session.context, CL_MEM_COPY_HOST_PTR, narrow.size() * sizeof(Real), narrow.data()};
  }

  template <typename Real>
  std::vector<double> download(const cl::Buffer& buffer) {
    std::vector<Real> narrow(buffer.getInfo<CL_MEM_SIZE>() / sizeof(Real));
    session.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, narrow.size() * sizeof(Real), narrow.data());
    return {narrow.begin(), narrow.end()};
  }

  template <typename Real>
  void compare(std::string_view text) {
    INFO(text);
    const FftCase c(text, sizeof(Real) == 4 ? Precision::f32 : Precision::f64);
    const bool in_place = c.problem[fft::kInPlace] != 0;
    const cl::Buffer input = upload<Real>(c.input);
    const cl::Buffer output = in_place ? input : upload<Real>(c.input);
    FftPlan plan;
    REQUIRE_MESSAGE(plan.create(c.description(), session.queue()).ok(), hone_last_error());
    const auto offset = [&](size_t field) { return static_cast<size_t>(c.problem[field]); };
    REQUIRE(plan.execute({input(), offset(fft::kInOffset)}, {output(), offset(fft::kOutOffset)}, session.queue()).ok());
    const std::vector<double> actual = download<Real>(output);
    double error = 0;
    double energy = 0;
    size_t strays = 0;
    for (size_t i = 0; i < actual.size(); ++i) {
      const bool is_gap = std::isnan(c.expected[i]);
      strays += is_gap && !in_place && actual[i] != c.input[i] ? 1 : 0;
      error += is_gap ? 0 : std::pow(2 * actual[i] - c.expected[i], 2);
      energy += is_gap ? 0 : std::pow(c.expected[i], 2);
    }
    CHECK(std::sqrt(error / energy) < 5 * std::numeric_limits<Real>::epsilon());
    CHECK(strays == 0);
    CHECK((in_place || download<Real>(input) == c.input));
  }
};

}  // namespace

TEST_CASE("the host's reference agrees with FFTW, whole and sampled") {
  for (const std::string_view text : {"nx=1", "nx=360 batch=3 istride_x=2", "nx=101 direction=backward",
                                      "nx=7 ny=6 nz=37 real=true", "nx=10 ny=9 nz=4 real=true direction=backward",
                                      "nx=9 ny=4 real=true direction=backward ostride_x=3", "nx=2500 ny=7 batch=4"}) {
    INFO(text);
    const FftCase c(text, Precision::f64);
    for (const double effort : {HUGE_VAL, 1.0}) {
      const Expectation expectation = fft::routine().expect(
          c.problem, {}, [&](size_t, int64_t index) { return c.input.at(index); }, effort);
      const auto results = std::ranges::count_if(c.expected, [](double value) { return !std::isnan(value); });
      CHECK((effort > 1 ? std::ssize(expectation.values) == results : !expectation.values.empty()));
      CHECK(std::ranges::all_of(expectation.values, [&](const ExpectedValue& value) {
        return std::abs(value.value.real() - c.expected.at(value.index)) <= 1e-15 * value.magnitude;
      }));
    }
  }
}

TEST_CASE_FIXTURE(FftDevice, "plans give FFTW's results") {
  compare<float>("nx=360 batch=19 istride_x=2 ostride_x=3 ioffset=5 ooffset=1 odist=1100");
  compare<float>("nx=360 batch=19 direction=backward inplace=true");
  compare<float>("nx=10007");
  compare<float>("nx=12 ny=12 nz=12 batch=2 real=true inplace=true");
  compare<float>("nx=12 ny=12 nz=12 batch=2 real=true direction=backward ooffset=3");
  if (describe(session.device).has_fp64) compare<double>("nx=45 batch=7 real=true");
}

TEST_CASE_FIXTURE(FftDevice, "a transform's wrong arguments are refused") {
  const auto good = fft_description<float>(FftDirection::forward, {360}, 19);
  FftPlan plan;
  const auto refusal = [&](const auto& change) {
    hone_fft_description description = good;
    change(description);
    return std::string(plan.create(description, session.queue()).message());
  };
  CHECK_MENTIONS(refusal([](auto& d) { d.rank = 4; }), "the rank is 4");
  CHECK_MENTIONS(refusal([](auto& d) { d.batch = 0; }), "the batch is 0");
  CHECK_MENTIONS(refusal([](auto& d) { d.precision = HONE_F16; }), "f32 or f64");
  CHECK_MENTIONS(refusal([](auto& d) { d.output.distance = 359; }), "odist is 359");
  const cl::Buffer data = upload<float>(std::vector<double>(size_t{4} * 360 * 19));
  CHECK_MENTIONS(plan.execute(data(), data(), session.queue()).message(), "the plan is null");

  REQUIRE(plan.create(good, session.queue()).ok());
  CHECK_MENTIONS(plan.kernel(), "RADIX=");
  CHECK_MENTIONS(plan.execute(data(), {data(), 1}, session.queue()).message(), "overlap");
  CHECK(plan.execute(data(), {data(), 360 * 19 + 1}, session.queue()).code == HONE_BUFFER_TOO_SMALL);
  cl_event done = nullptr;
  REQUIRE(plan.execute(data(), {data(), size_t{360} * 19}, session.queue(), &done).ok());
  plan = FftPlan();
  CHECK(cl::Event(done).wait() == CL_SUCCESS);
}

}  // namespace hone::test
