#include "clblast/dropin/checks.hpp"

#include <algorithm>

#include "platform/descriptor.hpp"

namespace hone::dropin {
namespace {

constexpr Complaints kScalar = {StatusCode::kInvalidVectorScalar, {}, StatusCode::kInsufficientMemoryScalar};

// Spans are computed in doubles, which no argument can overflow.
double real(size_t value) { return static_cast<double>(value); }

}  // namespace

Checks::Checks(size_t element_bytes, std::initializer_list<size_t> sizes, clblast::Layout layout)
    : element_bytes_(real(element_bytes)), row_major_(layout == clblast::Layout::kRowMajor) {
  if (std::min(sizes) == 0) status_ = StatusCode::kInvalidDimension;
}

Checks& Checks::span(const Complaints& complaints, bool step_is_valid, cl_mem buffer, double bytes) {
  if (status_ != StatusCode::kSuccess) return *this;
  size_t size = 0;
  if (!step_is_valid) {
    status_ = complaints.step;
  } else if (clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr) != CL_SUCCESS) {
    status_ = complaints.buffer;
  } else if (real(size) < bytes) {
    status_ = complaints.memory;
  }
  return *this;
}

Checks& Checks::matrix(const Complaints& complaints, Shape shape, const MatrixView& view, size_t batch) {
  if (row_major_) std::swap(shape.rows, shape.columns);
  const double first = real(view.offset) + real(batch - 1) * real(view.stride);
  return span(complaints, view.ld >= shape.rows, view.buffer,
              (first + real(shape.columns - 1) * real(view.ld) + real(shape.rows)) * element_bytes_);
}

Checks& Checks::factor(const Complaints& complaints, Shape shape, const MatrixView& view) {
  if (row_major_) std::swap(shape.rows, shape.columns);
  return span(complaints, true, view.buffer,
              (real(view.offset) + real(shape.columns - 1) * real(view.ld) + real(shape.rows)) * element_bytes_);
}

Checks& Checks::vector(const Complaints& complaints, size_t length, const VectorView& view) {
  return span(
      complaints, view.increment != 0, view.buffer,
      (real(view.offset) + real(length - 1) * std::abs(static_cast<double>(view.increment)) + 1) * element_bytes_);
}

Checks& Checks::packed(size_t order, const ArrayView& view) {
  return span(kA, true, view.buffer, (real(view.offset) + real(order) * (real(order) + 1) / 2) * element_bytes_);
}

Checks& Checks::result(const ResultView& view, size_t element_bytes, size_t count) {
  return span(kScalar, true, view.buffer, (real(view.offset) + real(count)) * real(element_bytes));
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
