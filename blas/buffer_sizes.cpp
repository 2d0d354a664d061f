#include "blas/buffer_sizes.hpp"

namespace hone {

void CL_CALLBACK BufferSizes::forget(cl_mem buffer, void* known) {
  const std::unique_ptr<std::shared_ptr<Known>> owner(static_cast<std::shared_ptr<Known>*>(known));
  const std::lock_guard lock((*owner)->mutex);
  (*owner)->sizes.erase(buffer);
}

size_t BufferSizes::size_of(cl_mem buffer, size_t needed) {
  bool seen = false;
  {
    const std::lock_guard lock(known_->mutex);
    const auto entry = known_->sizes.find(buffer);
    seen = entry != known_->sizes.end();
    if (seen && entry->second >= needed) return entry->second;
  }
  size_t size = 0;
  check(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr), "ask for a buffer's size");
  if (!seen) {
    auto share = std::make_unique<std::shared_ptr<Known>>(known_);
    if (clSetMemObjectDestructorCallback(buffer, forget, share.get()) != CL_SUCCESS) return size;
    static_cast<void>(share.release());
  }
  const std::lock_guard lock(known_->mutex);
  known_->sizes[buffer] = size;
  return size;
}

}  // namespace hone
