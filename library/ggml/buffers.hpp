// ggml's buffers as OpenCL's.
#pragma once

#include <ggml-backend-impl.h>

#include "hone/hone.h"

namespace hone::ggml {

ggml_backend_buffer_type buffer_type_of(ggml_backend_dev_t device);

/// Where a tensor begins, in bytes. One that has no place in such a buffer yet gets null.
hone_array place_of(const ggml_tensor& tensor);

}  // namespace hone::ggml
