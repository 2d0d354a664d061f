#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string_view>

#include "runtime/opencl/opencl.hpp"

namespace hone::bench {

/// One library's f32 routines on packed, column-major operands whose every size is n.
struct Library {
  std::string_view name;
  /// Each enqueues its work, and returns 0 or a status.
  std::map<std::string_view, std::function<int(size_t n)>> routines;
  std::function<void()> finish;
};

/// A batched GEMM has kBatch matrices, at these offsets: in reverse order, so that no stride describes them.
inline constexpr size_t kBatch = 32;
inline std::vector<size_t> batch_offsets(size_t n) {
  std::vector<size_t> offsets;
  for (size_t i = kBatch; i-- > 0;) offsets.push_back(i * n * n);
  return offsets;
}

using Buffers = std::array<cl::Buffer, 3>;

Library hone_library(const Session& session, const Buffers& buffers);
Library clblast_library(const Session& session, const Buffers& buffers);
/// Has no routines if there is no CUDA device.
Library cublas_library(std::span<const float> data);

}  // namespace hone::bench
