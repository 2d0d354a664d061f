#include "library/known_buffers.hpp"

namespace hone {

constexpr uintptr_t kWidestAccessBytes = 16;

void CL_CALLBACK KnownBuffers::forget(cl_mem buffer, void* known) {
  const std::unique_ptr<std::shared_ptr<Known>> owner(static_cast<std::shared_ptr<Known>*>(known));
  const std::lock_guard lock((*owner)->mutex);
  (*owner)->buffers.erase(buffer);
  ++(*owner)->releases;
}

BufferFacts KnownBuffers::facts_of(cl_mem buffer, size_t needed, Recent& recent) {
  if (const uint64_t releases = known_->releases; releases != recent.releases_) {
    recent.buffers_ = {};
    recent.releases_ = releases;
  }
  for (const auto& [handle, facts] : recent.buffers_) {
    if (handle == buffer && facts.bytes >= needed) return facts;
  }
  bool seen = false;
  {
    const std::lock_guard lock(known_->mutex);
    const auto entry = known_->buffers.find(buffer);
    seen = entry != known_->buffers.end();
    if (seen && entry->second.bytes >= needed) {
      recent.buffers_[recent.next_++ % recent.buffers_.size()] = *entry;
      return entry->second;
    }
  }
  BufferFacts facts;
  void* host = nullptr;
  check(clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof facts.bytes, &facts.bytes, nullptr), "ask for a buffer's size");
  check(clGetMemObjectInfo(buffer, CL_MEM_HOST_PTR, sizeof host, &host, nullptr), "ask for a buffer's address");
  facts.aligned = reinterpret_cast<uintptr_t>(host) % kWidestAccessBytes == 0;
  facts.origin = reinterpret_cast<uintptr_t>(host);
  if (host == nullptr) {
    cl_mem parent = nullptr;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): OpenCL's handles are pointers
    clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, nullptr);
    if (parent != nullptr) clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof facts.origin, &facts.origin, nullptr);
    facts.memory = parent != nullptr ? parent : buffer;
  }
  if (!seen) {
    auto share = std::make_unique<std::shared_ptr<Known>>(known_);
    if (clSetMemObjectDestructorCallback(buffer, forget, share.get()) != CL_SUCCESS) return facts;
    static_cast<void>(share.release());
  }
  const std::lock_guard lock(known_->mutex);
  known_->buffers[buffer] = facts;
  return facts;
}

}  // namespace hone
