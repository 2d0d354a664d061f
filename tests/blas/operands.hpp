#pragma once

#include <hone/hone.hpp>

#include "runtime/opencl/devices.hpp"
#include "tests/support/support.hpp"

namespace hone::test {

inline constexpr Layout kColumns = Layout::column_major;

/// Values on the host in c64, and on the device in the precision under test. Small integers keep every sum exact.
struct Mirrored {
  Precision precision;
  std::vector<Number> values;
  cl::Buffer buffer;

  Mirrored(Precision type, size_t count, Random& random) : precision(type), values(count) {
    const auto draw = [&] { return static_cast<double>(random() % 5) - 2; };
    for (Number& value : values) value = {draw(), is_complex(type) ? draw() : 0};
  }

  void upload(const Session& session) {
    std::vector<std::byte> bytes(values.size() * element_bytes(precision));
    for (size_t i = 0; i < values.size(); ++i) encode(precision, values[i], &bytes[i * element_bytes(precision)]);
    buffer = cl::Buffer(session.context, CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data());
  }

  /// The largest difference from the host's values as the precision rounds them, gaps included.
  [[nodiscard]] double error(const cl::CommandQueue& queue) const {
    std::vector<std::byte> actual(values.size() * element_bytes(precision));
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, actual.size(), actual.data());
    double largest = 0;
    for (size_t i = 0; i < values.size(); ++i) {
      std::array<std::byte, sizeof(Number)> expected{};
      encode(precision, values[i], expected.data());
      const double gap =
          std::abs(decode(precision, expected.data()) - decode(precision, &actual[i * element_bytes(precision)]));
      largest = std::isnan(gap) ? HUGE_VAL : std::max(largest, gap);
    }
    return largest;
  }
};

/// A batch of matrices with gaps before, in and between them.
struct Matrices {
  size_t ld, offset, stride;
  Mirrored data;

  Matrices(const Session& session, Precision type, size_t line_length, size_t lines, size_t batch, Random& random)
      : ld(line_length + random() % 3),
        offset(random() % 5),
        stride(ld * lines + random() % 4),
        data(type, offset + batch * stride, random) {
    data.upload(session);
  }

  [[nodiscard]] MatrixView view() const { return {data.buffer(), ld, offset, stride}; }
  Number* host(size_t matrix = 0) { return &data.values[offset + matrix * stride]; }
};

struct StridedVector {
  size_t offset;
  int increment;
  Mirrored data;

  StridedVector(const Session& session, Precision type, size_t length, int step, Random& random)
      : offset(random() % 5), increment(step), data(type, offset + length * std::abs(step) + 1, random) {
    data.upload(session);
  }

  [[nodiscard]] VectorView view() const { return {data.buffer(), offset, increment}; }
  [[nodiscard]] ArrayView array() const { return {data.buffer(), offset}; }
  Number* host() { return &data.values[offset]; }
};

}  // namespace hone::test
