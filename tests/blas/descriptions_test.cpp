// hone_matmul and hone_conv, against sums that are written out here.
#include <numeric>

#include "tests/blas/operands.hpp"

namespace hone::test {
namespace {

struct DescribedCalls {
  Session session{find_device("")};
  Random random{7};

  Mirrored array(Precision type, size_t count) {
    Mirrored values(type, count, random);
    values.upload(session);
    return values;
  }
  static hone_matrix matrix(const Mirrored& values, bool transposed = false) {
    return {static_cast<hone_precision>(values.precision), values.buffer(), 0, 0, 0, transposed};
  }
};

double described_activation(hone_activation activation, double x) {
  if (activation == HONE_GELU) return 0.5 * x * (1 + std::tanh(0.7978845608 * (x + 0.044715 * std::pow(x, 3))));
  return activation == HONE_SILU ? x / (1 + std::exp(-x)) : activation == HONE_RELU ? std::max(x, 0.0) : x;
}

// A product whose k is split, so that it needs a workspace.
struct DeepProduct : DescribedCalls {
  static constexpr size_t kDepth = 200'000;
  Mirrored a = array(Precision::f32, kDepth), b = array(Precision::f32, kDepth), c = array(Precision::f32, 1);
  hone_matmul_description description =
      matmul_description(kColumns, 1, 1, kDepth, matrix(a, true), matrix(b), matrix(c));

  void expect_product() {
    c.values[0] = std::inner_product(a.values.begin(), a.values.end(), b.values.begin(), Number{});
  }
};

TEST_CASE_FIXTURE(DescribedCalls,
                  "a described product mixes types, and adds a bias and an activation, in either layout") {
  using enum Precision;
  const std::array<std::array<Precision, 3>, 5> mixes = {
      {{f16, f16, f32}, {f16, f32, f32}, {f32, bf16, f32}, {f64, f64, f64}, {bf16, bf16, bf16}}};
  for (size_t turn = 0; turn < mixes.size() * test_rounds(); ++turn) {
    const auto& types = mixes.at(turn % mixes.size());
    const size_t m = 17 + random() % 20, n = 17 + random() % 20, k = 1 + random() % 9, batch = 2;
    const bool row_major = turn % 2 == 0, transposed = turn % 3 == 0;
    const Mirrored a = array(types[0], m * k), b = array(types[1], batch * k * n),
                   bias = array(types[2], 1 + batch * 40);
    Mirrored c = array(types[2], batch * m * n);
    auto description = matmul_description(row_major ? Layout::row_major : kColumns, m, n, k, matrix(a, transposed),
                                          matrix(b), matrix(c));
    description.batch = batch;
    description.b.stride = k * n;
    description.c.stride = m * n;
    description.bias_stride = 40;
    description.epilogue = {0.5,
                            -1,
                            turn / 2 % 2 == 0 ? HONE_BIAS_PER_ROW : HONE_BIAS_PER_COLUMN,
                            {bias.buffer(), 1},
                            static_cast<hone_activation>((turn + 1) % 4)};
    REQUIRE(matmul(description, session.queue()).ok());

    for (size_t index = 0; index < c.values.size(); ++index) {
      const size_t member = index / (m * n), place = index % (m * n);
      const size_t i = row_major ? place / n : place % m, j = row_major ? place % n : place / m;
      Number sum;
      for (size_t p = 0; p < k; ++p)
        sum += a.values[row_major != transposed ? i * k + p : p * m + i] *
               b.values[member * k * n + (row_major ? p * n + j : j * k + p)];
      sum = 0.5 * sum - c.values[index] +
            bias.values[1 + 40 * member + (description.epilogue.bias_kind == HONE_BIAS_PER_ROW ? i : j)];
      c.values[index] = described_activation(description.epilogue.activation, sum.real());
    }
    CHECK(c.error(session.queue) < (types[2] == f64 ? 1e-9 : 1e-5));
  }
}

TEST_CASE_FIXTURE(DescribedCalls, "without a sum, the epilogue still runs and the factors are not read") {
  const Mirrored bias = array(Precision::f32, 3);
  Mirrored c = array(Precision::f32, 6);
  auto description =
      matmul_description(kColumns, 3, 2, 5, matrix_of<float>(nullptr), matrix_of<float>(nullptr), matrix(c));
  description.epilogue = {0, 1, HONE_BIAS_PER_ROW, {bias.buffer(), 0}, HONE_RELU};
  REQUIRE(matmul(description, session.queue()).ok());
  for (size_t i = 0; i < 6; ++i) c.values[i] = std::max(0.0, (c.values[i] + bias.values[i % 3]).real());
  CHECK(c.error(session.queue) == 0);
}

TEST_CASE_FIXTURE(DeepProduct, "a description that cannot be served is refused with its reason") {
  const auto refusal = [&](hone_status status, const auto& change) {
    hone_matmul_description changed = description;
    change(changed);
    CHECK(matmul(changed, session.queue()).code == status);
    return std::string(hone_last_error());
  };
  CHECK_MENTIONS(refusal(HONE_UNSUPPORTED_PRECISION, [](auto& d) { d.c.type = HONE_F16; }), "f32 and f32 into f16");
  CHECK_MENTIONS(refusal(HONE_UNSUPPORTED_PRECISION, [](auto& d) { d.a.type = HONE_F16, d.b.type = HONE_BF16; }),
                 "f16 and bf16");
  CHECK_MENTIONS(refusal(HONE_UNSUPPORTED_PRECISION, [](auto& d) { d.a.type = HONE_C32; }), "not a real type");
  CHECK_MENTIONS(refusal(HONE_INVALID_ARGUMENT, [](auto& d) { d.batch = 0; }), "batch is 0");
  CHECK_MENTIONS(refusal(HONE_INVALID_ARGUMENT, [](auto& d) { d.epilogue.bias_kind = HONE_BIAS_PER_ROW; }),
                 "the bias is null");
  CHECK_MENTIONS(refusal(HONE_INVALID_ARGUMENT, [](auto& d) { d.epilogue.bias_kind = HONE_BIAS_PER_FILTER; }),
                 "hone_bias");
  CHECK_MENTIONS(refusal(HONE_BUFFER_TOO_SMALL, [](auto& d) { d.m = 2; }), "too small");
  CHECK(hone_matmul(&description, nullptr, nullptr) == HONE_INVALID_ARGUMENT);
  CHECK(c.error(session.queue) == 0);
}

TEST_CASE_FIXTURE(DeepProduct, "the caller's workspace takes the place of Hone's own") {
  size_t bytes = 0;
  REQUIRE(workspace_bytes(description, session.queue(), bytes).ok());
  // One core has no reason to split k.
  if (describe(session.device).compute_units == 1) return;
  REQUIRE(bytes > 0);
  CHECK(matmul(description, session.queue(), nullptr, {}, allocate(session.context, bytes - 1)()).code ==
        HONE_BUFFER_TOO_SMALL);
  CHECK_MENTIONS(matmul(description, session.queue(), nullptr, {}, a.buffer()).message(), "also an operand");
  CHECK(c.error(session.queue) == 0);

  const Mirrored workspace = array(Precision::f32, bytes / sizeof(float));
  REQUIRE(matmul(description, session.queue(), nullptr, {}, workspace.buffer()).ok());
  expect_product();
  CHECK(c.error(session.queue) == 0);
  CHECK(workspace.error(session.queue) > 0);
  CHECK(matmul(description, session.queue()).ok());
  CHECK(c.error(session.queue) == 0);
}

TEST_CASE_FIXTURE(DeepProduct, "a described call starts after its wait list") {
  const cl::CommandQueue unordered(session.context, session.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  for (const size_t m : {1, 0}) {
    cl::UserEvent gate(session.context);
    cl::Event done;
    description.m = m;
    REQUIRE(matmul(description, unordered(), &done(), {gate()}).ok());
    unordered.flush();
    // A factor changes while the call waits.
    a.values[0] += 1;
    const auto changed = static_cast<float>(a.values[0].real());
    session.queue.enqueueWriteBuffer(a.buffer, CL_TRUE, 0, sizeof changed, &changed);
    CHECK(done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING);
    gate.setStatus(CL_COMPLETE);
    done.wait();
    if (m > 0) expect_product();
    CHECK(c.error(session.queue) == 0);
  }
}

TEST_CASE_FIXTURE(DescribedCalls, "a described convolution is the sum over each window, in either layout") {
  for (size_t turn = 0; turn < 6 * test_rounds(); ++turn) {
    const bool last = turn % 2 == 1;
    const size_t groups = 1 + turn % 3, own = std::array<size_t, 3>{6, 5, 1}.at(turn % 3), each = own == 1 ? 1 : 7,
                 batch = 2;
    const auto any = [&](size_t from, size_t count) { return from + random() % count; };
    const hone_windows w{groups * own,
                         {any(7, 4), any(7, 4)},
                         {any(1, 3), any(1, 3)},
                         {any(0, 3), any(0, 3)},
                         {any(1, 2), any(1, 2)},
                         {any(1, 2), any(1, 2)},
                         turn == 3};
    const auto places = [&](size_t i) {
      return (w.image[i] + 2 * w.padding[i] - w.dilation[i] * (w.kernel[i] - 1) - 1) / w.stride[i] + 1;
    };
    const auto index = [&](size_t outer, size_t channel, size_t pixel, size_t channels, size_t pixels) {
      return outer * channels * pixels + (last ? pixel * channels + channel : channel * pixels + pixel);
    };
    const size_t filters = groups * each, pixels = w.image[0] * w.image[1], taps = w.kernel[0] * w.kernel[1],
                 count = places(0) * places(1);
    const Mirrored images = array(Precision::f32, 1 + batch * w.channels * pixels),
                   weights = array(Precision::f32, filters * own * taps);
    const Mirrored bias = array(Precision::f32, filters);
    Mirrored result = array(Precision::f32, batch * filters * count + 2);
    auto description = conv_description<float>(last ? HONE_NHWC : HONE_NCHW, w, batch, filters, {images.buffer(), 1},
                                               weights.buffer(), result.buffer());
    description.groups = groups;
    description.epilogue = {2, 1, HONE_BIAS_PER_FILTER, {bias.buffer(), 0}, HONE_RELU};
    size_t bytes = 0;
    REQUIRE(workspace_bytes(description, session.queue(), bytes).ok());
    REQUIRE(conv(description, session.queue(), nullptr, {}, allocate(session.context, bytes + 1)()).ok());

    for (size_t i = 0; i < batch * filters * count; ++i) {
      const size_t image = i / (filters * count), filter = i / count % filters, window = i % count;
      Number sum;
      for (size_t term = 0; term < own * taps; ++term) {
        const size_t tap = w.flipped != 0 ? taps - 1 - term % taps : term % taps;
        const size_t y = window / places(1) * w.stride[0] + tap / w.kernel[1] * w.dilation[0] - w.padding[0];
        const size_t x = window % places(1) * w.stride[1] + tap % w.kernel[1] * w.dilation[1] - w.padding[1];
        if (y >= w.image[0] || x >= w.image[1]) continue;
        sum +=
            images.values[1 + index(image, filter / each * own + term / taps, y * w.image[1] + x, w.channels, pixels)] *
            weights.values[index(filter, term / taps, term % taps, own, taps)];
      }
      Number& element = result.values[index(image, filter, window, filters, count)];
      element = std::max(0.0, (2.0 * sum + element + bias.values[filter]).real());
    }
    CHECK(result.error(session.queue) == 0);

    description.groups = 4 * groups;
    CHECK_MENTIONS(conv(description, session.queue()).message(), "groups cannot share");
  }
}

}  // namespace
}  // namespace hone::test
