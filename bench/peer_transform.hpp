// What the peers for Fourier transforms share.
#pragma once

#include "bench/peer.hpp"
#include "kernels/fft/family.hpp"

namespace hone::bench {

/// A problem as other libraries are told it.
struct Transform {
  explicit Transform(const workload::Item& item)
      : problem(item.problem),
        rank(static_cast<size_t>(item.routine().size_class(problem).front() - '0')),
        is_double(problem.precision == Precision::f64),
        is_real(problem[kernels::fft::kReal] != 0),
        is_forward(problem[kernels::fft::kDirection] == kernels::fft::kForward),
        in_place(problem[kernels::fft::kInPlace] != 0),
        is_packed(problem == item.routine().packed(problem)) {}

  /// The values of some consecutive fields: those for x, y, z and the batch.
  template <typename Count>
  [[nodiscard]] std::array<Count, 4> from(size_t field) const {
    std::array<Count, 4> values{};
    for (size_t i = 0; i < values.size(); ++i) values.at(i) = static_cast<Count>(problem[field + i]);
    return values;
  }

  template <typename Count>
  [[nodiscard]] std::vector<Count> row_major(size_t field) const {
    const auto values = from<Count>(field);
    return {values.rend() - static_cast<ptrdiff_t>(rank), values.rend()};
  }

  Problem problem;
  size_t rank;
  bool is_double, is_real, is_forward, in_place, is_packed;
};

/// Checks another OpenCL library's answer and times it, on data of its own, as it may overwrite its input.
/// Empty, with a note, if the answer is wrong.
tuner::Timed checked_on_own_data(const Stage& stage, const workload::Item& item, std::string_view library,
                                 const Runnable& runnable);

Peer hone_transform_peer(const Stage& stage);
Peer clfft_peer(const Stage& stage);
Peer vkfft_peer(const Stage& stage);
Peer cufft_peer(const Stage& stage);

}  // namespace hone::bench
