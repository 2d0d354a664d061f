#include "kernels/rows/row_routine.hpp"

#include <bit>

#include "core/error.hpp"
#include "kernels/common/divisor.hpp"

namespace hone::kernels::rows {
namespace {

std::vector<Field> fields_with(std::string_view operations, std::initializer_list<Field> own) {
  std::vector<Field> all = {operation_field(operations),
                            size_field("n", "The length of a row"),
                            size_field("m", "The rows of a matrix. Default: 1"),
                            batch_field("The matrices. Default: 1"),
                            size_field("outer", "The batches of matrices. Default: 1"),
                            tensor_type_field("x_type", "The type of the input"),
                            tensor_type_field("y_type", "The type of the second input"),
                            tensor_type_field("z_type", "The type of the result")};
  all.insert(all.end(), own);
  return all;
}

}  // namespace

RowRoutine::RowRoutine(std::string_view name, std::string_view operations, std::initializer_list<Field> own_fields,
                       std::span<const Role> roles)
    : TensorRoutine(name, fields_with(operations, own_fields), roles) {}

int64_t RowRoutine::own_default(const Problem& /*p*/, size_t field) const {
  if (field == kN) return Problem::kUnset;
  return field >= kM && field <= kOuter ? 1 : 0;
}

void RowRoutine::normalize(Problem& p) const {
  if (is_complex(p.precision)) throw Error("{} takes real types", name());
  require_present(p, {kTypeX, kTypeZ});
  require_real(p, {kTypeX, kTypeZ});
  if (p[kTypeZ] != kSameType && p.precision != Precision::f64) throw Error("only an f64 problem can have a z_type");
  if (Tensor{{1, p[kM], p[kBatch], p[kOuter]}, {}}.count() > kMaxSize)
    throw Error("there are more than {} rows", kMaxSize);
  TensorRoutine::normalize(p);
}

void RowRoutine::require_integer_y(const Problem& p) const {
  if (p[kTypeY] != kInt32Type && p[kTypeY] != kInt64Type)
    throw Error("y_type is {}, not i32 or i64", value_text(p, kTypeY));
}

std::vector<Problem> RowRoutine::ragged(const Problem& like) const {
  struct Shape {
    PerAxis sizes;
    int64_t slack;
  };
  std::vector<Problem> problems;
  // Each length of a vector is another program.
  for (const Shape& shape : {Shape{{4144, 3, 1, 1}, 16}, Shape{{48, 37, 3, 2}, 16}, Shape{{132, 5, 2, 1}, 4},
                             Shape{{2054, 2, 1, 2}, 3}, Shape{{6, 67, 2, 3}, 1}}) {
    Problem p = like;
    std::ranges::copy(shape.sizes, &p[kN]);
    fit_to_sizes(p);
    problems.push_back(with_slack(p, shape.slack));
  }
  // In the last, x runs backwards with gaps and y repeats.
  Problem& last = problems.back();
  PerAxis strides = tensor(last, kX).strides;
  for (int64_t& stride : strides) stride *= -2;
  set_strides(last, kX, strides);
  set_strides(last, kY, {1, tensor(last, kY).strides[1], 0, 0});
  for (Problem& problem : problems) problem = completed(problem);
  return problems;
}

RowLayout::RowLayout(const Problem& p, int64_t group_size, int64_t vector_length, int64_t vectors)
    : rows(p[kM] * p[kBatch] * p[kOuter]),
      vector(vector_length),
      lanes(std::min(group_size,
                     static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(ceil_div(p[kN], vector * vectors)))))),
      rows_in_group(group_size / lanes) {}

std::vector<Argument> RowLayout::arguments(const Problem& p) const {
  return {Argument::int32(p[kN]), Argument::int32(rows), divisor_argument(p[kM]), divisor_argument(p[kBatch]),
          Argument::int32(std::countr_zero(static_cast<uint64_t>(lanes)))};
}

int64_t longest_vector(const Device& device, const TensorRoutine& routine, const Problem& p,
                       std::initializer_list<size_t> operands) {
  // A CPU's loads need no alignment.
  if (!routine.are_aligned(p, operands, device.is_cpu() ? 1 : 4)) return 1;
  if (device.is_cpu() && p[kN] % 16 == 0) return 16;
  return p[kN] % 4 == 0 ? 4 : 1;
}

}  // namespace hone::kernels::rows
