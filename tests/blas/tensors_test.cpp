// What only C can get wrong in the calls on tensors. Their results are checked from Python, against NumPy and gguf.
#include "tests/blas/operands.hpp"

namespace hone::test {
namespace {

struct TensorCalls {
  Session session{find_device("")};
  Random random{29};
  Mirrored x{Precision::f32, 64, random}, z{Precision::f32, 64, random};

  TensorCalls() {
    x.upload(session);
    z.upload(session);
  }
  [[nodiscard]] hone_tensor of(const Mirrored& values, const std::vector<size_t>& shape) const {
    return tensor_of(HONE_F32, values.buffer(), shape);
  }
  [[nodiscard]] std::string failure_of(const hone_tensor& source, const hone_tensor& target) const {
    return convert(source, target, session.queue()).message();
  }
};

}  // namespace

TEST_CASE_FIXTURE(TensorCalls, "a tensor without strides is packed, and one with them may run backwards") {
  hone_tensor reversed = of(x, {4, 8});
  reversed.offset = 63;
  reversed.strides[0] = -16;
  reversed.strides[1] = -2;
  CHECK(add(reversed, of(x, {8}), of(z, {4, 8}), session.queue()).ok());
  std::vector<float> found(32);
  session.queue.enqueueReadBuffer(z.buffer, CL_TRUE, 0, 4 * found.size(), found.data());
  for (size_t i = 0; i < found.size(); ++i)
    CHECK(found[i] == doctest::Approx((x.values[63 - 2 * i] + x.values[i % 8]).real()));
}

TEST_CASE_FIXTURE(TensorCalls, "a tensor that leaves its buffer or meets itself is refused") {
  hone_tensor odd = of(z, {4, 8});
  odd.strides[0] = -8;
  odd.strides[1] = 1;
  CHECK_MENTIONS(failure_of(of(x, {4, 8}), odd), "past the start of its buffer");
  odd.strides[0] = 4;
  CHECK_MENTIONS(failure_of(of(x, {4, 8}), odd), "overlap");
  odd.strides[0] = PTRDIFF_MIN;
  CHECK_MENTIONS(failure_of(of(x, {4, 8}), odd), "2^56");
  CHECK_MENTIONS(failure_of(of(x, {9, 8}), of(z, {9, 8})), "too small");
  CHECK_MENTIONS(failure_of(of(x, {1, 1, 1, 1, 8}), of(z, {8})), "5 axes");
  CHECK_MENTIONS(failure_of(of(x, {}), of(z, {8})), "no axes");
  CHECK_MENTIONS(failure_of(tensor_of(HONE_Q8_0, x.buffer(), {32}), of(z, {32})), "not a hone_precision of floats");
  CHECK_MENTIONS(failure_of(of(x, {1}), of(z, {1U << 30U, 1U << 30U, 1U << 30U, 1U << 30U})), "2^56");
  CHECK(failure_of(of(x, {0, 8}), of(z, {0, 8})) == "success");
  CHECK(hone_norm(nullptr, nullptr, nullptr) == HONE_INVALID_ARGUMENT);
}

TEST_CASE_FIXTURE(TensorCalls, "attention over a long cache asks for a workspace, and keeps to it") {
  constexpr size_t kKeys = 4096;
  Mirrored cache(Precision::f32, 8 * kKeys, random);
  cache.upload(session);
  const hone_attention_description description{of(x, {1, 8}), of(cache, {kKeys, 8}), of(cache, {kKeys, 8}),
                                               of(z, {1, 8})};
  size_t bytes = 0;
  REQUIRE(workspace_bytes(description, session.queue(), bytes).ok());
  REQUIRE(bytes > 0);
  CHECK(attention(description, session.queue(), nullptr, {}, allocate(session.context, bytes - 1)()).code ==
        HONE_BUFFER_TOO_SMALL);
  CHECK(attention(description, session.queue(), nullptr, {}, allocate(session.context, bytes)()).ok());
  session.finish();
}

}  // namespace hone::test
