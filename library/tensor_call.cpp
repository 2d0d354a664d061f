#include "library/tensor_call.hpp"

#include "library/api.hpp"
#include "library/submission.hpp"

namespace hone::blas {
namespace {

std::string shape_in_words(kernels::PerAxis sizes) {
  std::ranges::reverse(sizes);
  size_t first = 0;
  while (first + 1 < sizes.size() && sizes.at(first) == 1) ++first;
  return join(std::span(sizes).subspan(first), " x ");
}

[[noreturn]] void refuse_shape(const GivenTensor& operand, const kernels::PerAxis& wanted) {
  refuse("{} is {}, where {} is needed", operand.name, shape_in_words(operand.sizes()), shape_in_words(wanted));
}

}  // namespace

GivenTensor::GivenTensor(const hone_tensor* given, std::string_view argument_name, Holds holds) : name(argument_name) {
  if (given == nullptr || given->rank == 0) return;
  const size_t first = holds == Holds::integer_for_each_row ? 1 : 0;
  if (given->rank > tensor.sizes.size() - first)
    refuse("{} has {} axes, and may have {}", name, given->rank, tensor.sizes.size() - first);
  if (holds == Holds::reals) {
    type = type_of(real_type(given->type));
  } else if (given->type == HONE_I32 || given->type == HONE_I64) {
    type = given->type == HONE_I32 ? ElementType::i32 : ElementType::i64;
  } else {
    throw StatusError(HONE_UNSUPPORTED_PRECISION, formatted("{} are neither HONE_I32 nor HONE_I64", name));
  }
  const std::span shape(given->shape, given->rank);
  const std::span strides(given->strides, given->rank);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    tensor.sizes.at(first + axis) = checked_size(shape[shape.size() - 1 - axis], "a size");
    tensor.strides.at(first + axis) = strides[shape.size() - 1 - axis];
  }
  if (tensor.strides == kernels::PerAxis{}) tensor = kernels::Tensor::packed(tensor.sizes);
  if (tensor.span() > kernels::kMaxExtent) refuse("{} spans more than 2^56 elements", name);
  location = {given->buffer, checked(given->offset, "an offset") - (tensor.count() > 0 ? tensor.place({}) : 0)};
  if (location.offset < 0) refuse("{} runs backwards past the start of its buffer", name);
}

const GivenTensor& GivenTensor::required() const {
  if (!type) refuse("{} is NULL, or has no axes", name);
  return *this;
}

TensorCall::TensorCall(const Family& family, Precision precision)
    : family_(family),
      routine_(dynamic_cast<const kernels::TensorRoutine&>(*family.routine)),
      problem_(routine_.blank(precision)) {
  problem_[routine_.offset_field()] = 0;
}

void TensorCall::set_type(size_t field, const GivenTensor& operand) {
  try {
    problem_[field] = kernels::type_label(problem_.precision, operand.type);
  } catch (const Error& failure) {
    throw StatusError(HONE_UNSUPPORTED_PRECISION, formatted("{}: {}", operand.name, failure.what()));
  }
}

void TensorCall::place(const GivenTensor& operand) {
  const kernels::PerAxis wanted = routine_.sizes_of(problem_, operands_);
  kernels::PerAxis strides = operand.tensor.strides;
  for (size_t axis = 0; axis < wanted.size(); ++axis) {
    if (operand.sizes()[axis] != 1 && operand.sizes()[axis] != wanted[axis]) refuse_shape(operand, wanted);
    if (operand.sizes()[axis] == 1) strides[axis] = 0;
  }
  routine_.set_strides(problem_, operands_, strides);
  // Integers are read one at a time.
  if (operand.type && precision_of(*operand.type)) problem_[routine_.offset_field()] |= phase(operand.location);
  locations_.at(operands_++) = operand.location;
}

void TensorCall::place_exact(const GivenTensor& operand) {
  const kernels::PerAxis wanted = routine_.sizes_of(problem_, operands_);
  if (operand.type && operand.sizes() != wanted) refuse_shape(operand, wanted);
  place(operand);
}

void TensorCall::run(const Scalars& scalars, const hone_queueing* queueing, cl_event* event) const {
  const CallExtras extras = extras_of(required(queueing, "the queueing"));
  Submission(process_engine(), queueing->queue, problem_.precision, extras)
      .run([&](Call& call) { call.add(family_, problem_, scalars, std::span(locations_).first(operands_)); }, event);
}

size_t TensorCall::scratch_bytes(cl_command_queue queue) const {
  return Submission(process_engine(), queue, problem_.precision, kWithoutScratch).scratch_bytes(family_, problem_);
}

}  // namespace hone::blas
