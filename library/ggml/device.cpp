#include "library/ggml/device.hpp"

#include <ggml-impl.h>

#include "core/platform/surroundings.hpp"

namespace hone::ggml {

Accelerator::Accelerator(const cl::Device& handle)
    : session_(handle), device_(describe(handle)), description_(label(device_.identity)) {}

Accelerator* Accelerator::chosen() {
  // Never destroyed, as the driver may be gone by then.
  static Accelerator* const only = []() -> Accelerator* {
    try {
      const std::string named = environment("HONE_DEVICE");
      const cl::Device handle = find_device(named);
      // ggml's own CPU back end is faster than OpenCL on a CPU.
      if (!named.empty() || !describe(handle).is_cpu()) return new Accelerator(handle);
      GGML_LOG_WARN("hone: there is no OpenCL GPU; HONE_DEVICE can name another device\n");
    } catch (const std::exception& failure) {
      GGML_LOG_ERROR("hone: %s\n", failure.what());
    }
    return nullptr;
  }();
  return only;
}

size_t Accelerator::free_bytes() const {
  const auto total = static_cast<size_t>(device_.global_bytes);
  return total - std::min<size_t>(total, reserved_);
}

std::optional<cl::Buffer> Accelerator::reserve(size_t bytes) {
  if (bytes > free_bytes()) return std::nullopt;
  cl_int status = CL_SUCCESS;
  cl::Buffer buffer(session_.context, CL_MEM_READ_WRITE, std::max<size_t>(bytes, 1), nullptr, &status);
  // A driver may look for the memory only at its first use.
  const std::byte first{};
  if (status != CL_SUCCESS || session_.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, 1, &first) != CL_SUCCESS)
    return std::nullopt;
  reserved_ += bytes;
  return buffer;
}

// Each token has several small inputs, and to wait for each would take as long as a layer.
void Accelerator::write(const cl::Buffer& target, size_t offset, std::span<const std::byte> bytes) {
  constexpr size_t kMostCopiedBytes = size_t{256} << 10U, kMostWritesUnderWay = 32;
  constexpr const char* kAction = "write a tensor";
  if (bytes.size() > kMostCopiedBytes)
    return require_success(queue().enqueueWriteBuffer(target, CL_TRUE, offset, bytes.size(), bytes.data()), kAction);
  const std::lock_guard lock(writing_);
  for (; writes_.size() >= kMostWritesUnderWay; writes_.pop_front())
    require_success(writes_.front().done.wait(), kAction);
  Write& own = writes_.emplace_back(Write{{bytes.begin(), bytes.end()}});
  require_success(
      queue().enqueueWriteBuffer(target, CL_FALSE, offset, bytes.size(), own.bytes.data(), nullptr, &own.done),
      kAction);
}

void require_success(cl_int status, const char* action) {
  if (status != CL_SUCCESS) GGML_ABORT("hone: could not %s: OpenCL error %d", action, status);
}

}  // namespace hone::ggml
