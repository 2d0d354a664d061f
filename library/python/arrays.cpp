#include "library/python/arrays.hpp"

#include <algorithm>
#include <numeric>

namespace hone::python {
namespace {

constexpr std::array kTypeNames = {"float16", "bfloat16", "float32", "float64", "complex64", "complex128"};
constexpr std::array<ptrdiff_t, 6> kElementBytes = {2, 2, 4, 8, 8, 16};

// The first byte in memory, and the last.
std::pair<ptrdiff_t, ptrdiff_t> extent(const Array& array) {
  std::pair<ptrdiff_t, ptrdiff_t> ends(array.offset, array.offset);
  for (size_t axis = 0; axis < array.rank; ++axis) {
    const ptrdiff_t reach = array.strides[axis] * (static_cast<ptrdiff_t>(array.sizes[axis]) - 1);
    ends.first += std::min<ptrdiff_t>(reach, 0);
    ends.second += std::max<ptrdiff_t>(reach, 0);
  }
  const ptrdiff_t bytes = kElementBytes.at(array.type);
  return {ends.first * bytes, (ends.second + 1) * bytes - 1};
}

}  // namespace

std::string shape_text(Shape shape) { return formatted("({}{}", join(shape, ", "), shape.size() == 1 ? ",)" : ")"); }

const Imports& imports() {
  // Never destroyed, as the interpreter is gone by then.
  static const auto* const all = new Imports;
  return *all;
}

const char* type_name(hone_precision type) { return kTypeNames.at(type); }
bool is_complex(hone_precision type) { return type == HONE_C32 || type == HONE_C64; }
hone_precision real_type(hone_precision type) {
  return type == HONE_C32 ? HONE_F32 : type == HONE_C64 ? HONE_F64 : type;
}

hone_precision type_of(nb::handle dtype, const char* owner) {
  const auto& usual = imports().dtypes;
  for (size_t i = 0; i < usual.size(); ++i) {
    if (dtype.is(usual[i])) return static_cast<hone_precision>(i);
  }
  const std::string name = nb::str(dtype).c_str();
  const auto known = std::ranges::find(kTypeNames, name);
  if (known == kTypeNames.end()) refuse_type("{} has the dtype {}, not one of {}", owner, name, join(kTypeNames, ", "));
  return static_cast<hone_precision>(known - kTypeNames.begin());
}

Array::Array(nb::handle array, const char* argument_name) : object(nb::borrow(array)), name(argument_name) {
  const Imports& py = imports();
  if (!nb::isinstance(array, py.array))
    refuse_type("{} is a {}, not a pyopencl.array.Array; pyopencl.array.to_device makes one", name,
                nb::inst_name(array).c_str());
  type = type_of(dtype(), name);
  const nb::tuple given_sizes(nb::getattr(array, py.shape));
  const nb::tuple given_strides(nb::getattr(array, py.strides));
  rank = given_sizes.size();
  require_rank(0, kMaxRank);
  const auto in_elements = [&](nb::handle given) {
    const auto bytes = nb::cast<ptrdiff_t>(given);
    if (bytes % kElementBytes.at(type) != 0)
      refuse_value("{} has an offset or a stride that is not a whole number of elements", name);
    return bytes / kElementBytes.at(type);
  };
  for (size_t axis = 0; axis < rank; ++axis) {
    sizes[axis] = nb::cast<size_t>(given_sizes[axis]);
    strides[axis] = in_elements(given_strides[axis]);
  }
  if (size() == 0) return;
  offset = in_elements(nb::getattr(array, py.offset));
  memory = nb::getattr(array, py.base_data);
  try {
    buffer = handle_of<cl_mem>(memory);
  } catch (const nb::python_error&) {
    refuse_type("{} lies in a {}, not in a buffer", name, nb::inst_name(memory).c_str());
  }
}

size_t Array::size() const {
  return std::accumulate(sizes.begin(), sizes.begin() + rank, size_t{1}, std::multiplies{});
}

void Array::require_rank(size_t least, size_t most) const {
  if (rank < least || rank > most)
    refuse_value("{} has {}, not {}{}", name, counted(rank, "dimension"), least,
                 least == most ? "" : formatted(" to {}", most));
}

void Array::require_shape(Shape wanted) const {
  if (!std::ranges::equal(shape(), wanted))
    refuse_value("{} has the shape {}, not {}", name, shape_text(shape()), shape_text(wanted));
}

void Array::require_apart_from(const Array& input) const {
  if (buffer == nullptr || buffer != input.buffer) return;
  if (extent(*this).first <= extent(input).second && extent(input).first <= extent(*this).second)
    refuse_value("{} overlaps {}", name, input.name);
}

// BLAS names a vector by its lowest address.
VectorView Array::vector() const {
  require_rank(1, 1);
  if (sizes[0] <= 1) return {buffer, offset};
  return {buffer, offset + std::min<ptrdiff_t>(strides[0], 0) * (sizes[0] - 1), strides[0]};
}

VectorView Array::vector_in_memory_order() const {
  const VectorView view = vector();
  if (view.increment == 0) refuse_value("{} has a stride of 0", name);
  return {view.buffer, view.offset, std::abs(view.increment)};
}

ArrayView Array::packed() const {
  if (vector().increment != 1) refuse_value("{} is not contiguous", name);
  return {buffer, offset};
}

bool Array::lies_in(Layout wanted) const {
  const size_t along = rank - (wanted == Layout::row_major ? 1 : 2);
  const size_t across = rank - (wanted == Layout::row_major ? 2 : 1);
  return size() == 0 || ((sizes.at(along) == 1 || strides.at(along) == 1) &&
                         (sizes.at(across) == 1 || std::cmp_greater_equal(strides.at(across), sizes.at(along))));
}

Layout Array::layout() const {
  if (lies_in(Layout::row_major)) return Layout::row_major;
  if (lies_in(Layout::column_major)) return Layout::column_major;
  refuse_value(
      "{} has neither contiguous rows nor contiguous columns in rising order: its strides are {} and {} elements", name,
      strides.at(rank - 2), strides.at(rank - 1));
}

MatrixView Array::matrix(Layout wanted) const {
  const bool by_rows = (lies_in(wanted) ? wanted : layout()) == Layout::row_major;
  const size_t across = rank - (by_rows ? 2 : 1);
  const size_t line = std::max<size_t>(by_rows ? columns() : rows(), 1);
  const ptrdiff_t step = rank == 3 && sizes[0] > 1 ? strides[0] : 0;
  if (step < 0) refuse_value("{} runs backwards through its batch", name);
  return {buffer, size() > 0 && sizes.at(across) > 1 ? static_cast<size_t>(strides.at(across)) : line, offset,
          static_cast<size_t>(step)};
}

bool Array::is_packed_by(std::initializer_list<size_t> axes) const {
  size_t step = size();
  for (const size_t axis : axes) {
    if (step == 0) return true;
    step /= sizes.at(axis);
    if (sizes[axis] > 1 && std::cmp_not_equal(strides[axis], step)) return false;
  }
  return true;
}

}  // namespace hone::python
