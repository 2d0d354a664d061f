#include "library/ggml/buffers.hpp"

#include "library/ggml/device.hpp"

namespace hone::ggml {
namespace {

constexpr size_t kTensorAlignment = 128;
// ggml places tensors by addresses, which are never read. Each buffer claims to begin here.
constexpr uintptr_t kFirstAddress = 4096;

const cl::Buffer& memory_of(ggml_backend_buffer_t buffer) { return *static_cast<cl::Buffer*>(buffer->context); }
const cl::CommandQueue& transfer_queue() { return Accelerator::chosen()->queue(); }
size_t start_of(const ggml_tensor* tensor) { return reinterpret_cast<uintptr_t>(tensor->data) - kFirstAddress; }

void free_buffer(ggml_backend_buffer_t buffer) {
  Accelerator::chosen()->release(buffer->size);
  delete &memory_of(buffer);
}

void* base_of(ggml_backend_buffer_t /*buffer*/) {
  return reinterpret_cast<void*>(kFirstAddress);  // NOLINT(performance-no-int-to-ptr)
}

bool is_ours(ggml_backend_buffer_t buffer) { return buffer != nullptr && buffer->iface.get_base == base_of; }

void fill_bytes(ggml_backend_buffer_t buffer, uint8_t value, size_t start, size_t size) {
  if (size > 0)
    require_success(transfer_queue().enqueueFillBuffer(memory_of(buffer), value, start, size), "fill a buffer");
}

void fill_tensor(ggml_backend_buffer_t buffer, ggml_tensor* tensor, uint8_t value, size_t offset, size_t size) {
  fill_bytes(buffer, value, start_of(tensor) + offset, size);
}

void clear_buffer(ggml_backend_buffer_t buffer, uint8_t value) { fill_bytes(buffer, value, 0, buffer->size); }

void write_tensor(ggml_backend_buffer_t buffer, ggml_tensor* tensor, const void* data, size_t offset, size_t size) {
  Accelerator::chosen()->write(memory_of(buffer), start_of(tensor) + offset,
                               {static_cast<const std::byte*>(data), size});
}

void read_tensor(ggml_backend_buffer_t buffer, const ggml_tensor* tensor, void* data, size_t offset, size_t size) {
  require_success(transfer_queue().enqueueReadBuffer(memory_of(buffer), CL_TRUE, start_of(tensor) + offset, size, data),
                  "read a tensor");
}

// Otherwise ggml copies it through the host.
bool copy_tensor(ggml_backend_buffer_t buffer, const ggml_tensor* source, ggml_tensor* target) {
  return is_ours(source->buffer) &&
         transfer_queue().enqueueCopyBuffer(memory_of(source->buffer), memory_of(buffer), start_of(source),
                                            start_of(target), ggml_nbytes(source)) == CL_SUCCESS;
}

ggml_backend_buffer_t allocate_buffer(ggml_backend_buffer_type_t type, size_t size) {
  auto memory = Accelerator::chosen()->reserve(size);
  if (!memory) return nullptr;
  ggml_backend_buffer_i functions{};
  functions.free_buffer = free_buffer;
  functions.get_base = base_of;
  functions.memset_tensor = fill_tensor;
  functions.set_tensor = write_tensor;
  functions.get_tensor = read_tensor;
  functions.cpy_tensor = copy_tensor;
  functions.clear = clear_buffer;
  return ggml_backend_buffer_init(type, functions, new cl::Buffer(std::move(*memory)), size);
}

}  // namespace

ggml_backend_buffer_type buffer_type_of(ggml_backend_dev_t device) {
  ggml_backend_buffer_type type{.device = device};
  type.iface.get_name = [](ggml_backend_buffer_type_t own) { return ggml_backend_dev_name(own->device); };
  type.iface.alloc_buffer = allocate_buffer;
  type.iface.get_alignment = [](ggml_backend_buffer_type_t /*own*/) { return kTensorAlignment; };
  // ggml spreads a larger model over several buffers.
  type.iface.get_max_size = [](ggml_backend_buffer_type_t /*own*/) {
    return static_cast<size_t>(Accelerator::chosen()->device().max_buffer_bytes);
  };
  return type;
}

hone_array place_of(const ggml_tensor& tensor) {
  if (!is_ours(tensor.buffer) || tensor.data == nullptr) return {nullptr, tensor.view_offs};
  return {memory_of(tensor.buffer)(), start_of(&tensor)};
}

}  // namespace hone::ggml
