#pragma once

#include <doctest/doctest.h>

#include <complex>
#include <random>
#include <vector>

#include "runtime/opencl/devices.hpp"

namespace hone::test {

inline const Session& shared_session() {
  // Never destroyed: at exit the driver may already be gone.
  static const auto* const session = new Session(find_device(""));
  return *session;
}

/// Random numbers on the host and on the device.
template <typename Number>
struct DeviceData {
  explicit DeviceData(size_t count) : host(count), buffer(allocate(shared_session().context, count * sizeof(Number))) {
    std::minstd_rand random(static_cast<unsigned>(count));
    std::uniform_real_distribution<float> draw(-1, 1);
    for (Number& number : host) {
      number = draw(random);
      if constexpr (!std::is_floating_point_v<Number>) number.imag(draw(random));
    }
    check(shared_session().queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, count * sizeof(Number), host.data()), "write");
  }

  /// The largest difference between the device's numbers and these.
  [[nodiscard]] double distance_from(const std::vector<Number>& expected) const {
    std::vector<Number> found(expected.size());
    check(shared_session().queue.enqueueReadBuffer(buffer, CL_TRUE, 0, found.size() * sizeof(Number), found.data()),
          "read");
    double largest = 0;
    for (size_t i = 0; i < found.size(); ++i) {
      const double difference = std::abs(found[i] - expected[i]);
      largest = std::isnan(difference) ? HUGE_VAL : std::max(largest, difference);
    }
    return largest;
  }

  std::vector<Number> host;
  cl::Buffer buffer;
};

/// C = 2 A B - C, by rows.
template <typename Number>
struct Product {
  static constexpr size_t kM = 37, kN = 29, kK = 53;
  DeviceData<Number> a{kM * kK}, b{kK * kN}, c{kM * kN};

  [[nodiscard]] double error() const {
    std::vector<Number> expected;
    for (size_t at = 0; at < kM * kN; ++at) {
      Number sum = 0;
      for (size_t p = 0; p < kK; ++p) sum += a.host[at / kN * kK + p] * b.host[p * kN + at % kN];
      expected.push_back(sum + sum - c.host[at]);
    }
    return c.distance_from(expected);
  }
};

}  // namespace hone::test
