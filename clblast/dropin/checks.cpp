#include "clblast/dropin/checks.hpp"

#include <algorithm>

#include "core/platform/descriptor.hpp"

namespace hone::dropin {

Checks::Checks(size_t element_bytes, std::initializer_list<size_t> sizes, clblast::Layout layout)
    : element_bytes_(real(element_bytes)), layout_(layout) {
  if (std::ranges::count(sizes, 0) > 0) status_ = StatusCode::kInvalidDimension;
}

Checks& Checks::span(const StatusCodes& codes, bool step_is_valid, cl_mem buffer, double bytes) {
  if (status_ != StatusCode::kSuccess) return *this;
  size_t size = 0;
  if (!step_is_valid) {
    status_ = codes.step;
  } else if (clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr) != CL_SUCCESS) {
    status_ = codes.buffer;
  } else if (real(size) < bytes) {
    status_ = codes.memory;
  }
  return *this;
}

double Checks::bytes_of(Shape shape, const MatrixView& view, size_t batch) const {
  const Shape stored = shape.in_layout(layout_);
  const double first = real(view.offset) + real(batch - 1) * real(view.stride);
  return (first + real(stored.columns - 1) * real(view.ld) + real(stored.rows)) * element_bytes_;
}

Checks& Checks::operand(const StatusCodes& codes, Shape shape, const MatrixView& view, size_t batch) {
  return span(codes, view.ld >= shape.in_layout(layout_).rows, view.buffer, bytes_of(shape, view, batch));
}

Checks& Checks::operand(const StatusCodes& codes, Shape shape, const MatrixList& list, size_t batch) {
  const MatrixView farthest(list.buffer, list.ld, *std::max_element(list.offsets, list.offsets + batch));
  if (codes.step == kC.step) return operand(codes, shape, farthest);
  return span(codes, true, list.buffer, bytes_of(shape, farthest, 1));
}

Checks& Checks::operand(const StatusCodes& codes, size_t length, const VectorView& view) {
  const double last = real(view.offset) + real(length - 1) * std::abs(static_cast<double>(view.increment));
  return span(codes, view.increment != 0, view.buffer, (last + 1) * element_bytes_);
}

Checks& Checks::operand(const StatusCodes& codes, size_t length, const Vectors& vectors) {
  return operand(codes, length, vectors.farthest());
}

Checks& Checks::operand(const StatusCodes& codes, double elements, const ArrayView& view) {
  return span(codes, true, view.buffer, (real(view.offset) + elements) * element_bytes_);
}

Checks& Checks::index(const ResultView& view) {
  return span(kScalar, true, view.buffer, (real(view.offset) + 1) * sizeof(cl_uint));
}

StatusCode translated(Status status) {
  if (status.ok()) return StatusCode::kSuccess;
  if (status.code == HONE_UNSUPPORTED_PRECISION) return StatusCode::kNoDoublePrecision;
  // CLBlast's callers cannot ask for the reason, and CLBlast prints its own too.
  warn(status.message());
  switch (status.code) {
    case HONE_BAD_DATABASE: return StatusCode::kDatabaseError;
    case HONE_OUT_OF_MEMORY: return StatusCode::kTempBufferAllocFailure;
    case HONE_OPENCL_ERROR: return StatusCode::kUnknownError;
    default: return StatusCode::kInvalidValue;
  }
}

}  // namespace hone::dropin
