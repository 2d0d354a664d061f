#include "library/python/arrays.hpp"
#include "kernels/quantized/formats.hpp"

#include <algorithm>
#include <numeric>

namespace hone::python {
namespace {

constexpr std::array kTypeNames = {"float16", "bfloat16", "float32", "float64", "complex64", "complex128"};

ptrdiff_t element_bytes_of(hone_precision type) {
  constexpr std::array<ptrdiff_t, 6> kFloatBytes = {2, 2, 4, 8, 8, 16};
  if (type <= HONE_C64) return kFloatBytes.at(type);
  return type == HONE_I32 ? 4 : type == HONE_I64 ? 8 : 1;
}

hone_precision integer_type(nb::handle dtype, const char* owner) {
  const std::string name = nb::str(dtype).c_str();
  if (name != "int32" && name != "int64") refuse_type("{} has the dtype {}, not int32 or int64", owner, name);
  return name == "int32" ? HONE_I32 : HONE_I64;
}

// Any format stands for bytes.
hone_precision byte_type(nb::handle dtype, const char* owner) {
  const std::string name = nb::str(dtype).c_str();
  if (name != "uint8") refuse_type("{} has the dtype {}, but quantized blocks are uint8", owner, name);
  return HONE_Q4_0;
}

// The first byte in memory, and the last.
std::pair<ptrdiff_t, ptrdiff_t> extent(const Array& array) {
  std::pair<ptrdiff_t, ptrdiff_t> ends(array.offset, array.offset);
  for (size_t axis = 0; axis < array.rank; ++axis) {
    const ptrdiff_t reach = array.strides[axis] * (static_cast<ptrdiff_t>(array.sizes[axis]) - 1);
    ends.first += std::min<ptrdiff_t>(reach, 0);
    ends.second += std::max<ptrdiff_t>(reach, 0);
  }
  const ptrdiff_t bytes = element_bytes_of(array.type);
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

Array::Array(nb::handle array, const char* argument_name) : Array(array, argument_name, type_of) {}
Array Array::integers(nb::handle array, const char* name) { return {array, name, integer_type}; }

Array Array::quantized(nb::handle array, const char* name, std::string_view format) {
  const auto all = kernels::quantized::formats();
  const auto found = std::ranges::find_if(all, [&](const auto& each) { return same_ignoring_case(each.name, format); });
  if (found == all.end())
    refuse_value("format is '{}', not one of {}", excerpt(format),
                 join(split(upper(kernels::quantized::kFormatLabels.substr(6))), ", "));
  Array blocks(array, name, byte_type);
  blocks.require_rank(2, 2);
  const auto row_bytes = static_cast<ptrdiff_t>(blocks.columns());
  const ptrdiff_t ld = blocks.rows() > 1 ? blocks.strides[0] : row_bytes;
  if (!blocks.lies_in(Layout::row_major) || row_bytes % found->bytes != 0 || ld % found->bytes != 0)
    refuse_value("the rows of {} are not contiguous blocks of {}, which have {} bytes", name, found->name,
                 found->bytes);
  blocks.type = static_cast<hone_precision>(HONE_Q4_0 + (found - all.begin()));
  blocks.sizes[1] = row_bytes / found->bytes * found->weights;
  blocks.strides = {ld / found->bytes * found->weights, 1};
  return blocks;
}

Array::Array(nb::handle array, const char* argument_name, hone_precision (*type_for)(nb::handle, const char*))
    : object(nb::borrow(array)), name(argument_name) {
  const Imports& py = imports();
  if (!nb::isinstance(array, py.array))
    refuse_type("{} is a {}, not a pyopencl.array.Array; pyopencl.array.to_device makes one", name,
                nb::inst_name(array).c_str());
  type = type_for(dtype(), name);
  const nb::tuple given_sizes(nb::getattr(array, py.shape));
  const nb::tuple given_strides(nb::getattr(array, py.strides));
  rank = given_sizes.size();
  require_rank(0, kMaxRank);
  const auto in_elements = [&](nb::handle given) {
    const auto bytes = nb::cast<ptrdiff_t>(given);
    if (bytes % element_bytes_of(type) != 0)
      refuse_value("{} has an offset or a stride that is not a whole number of elements", name);
    return bytes / element_bytes_of(type);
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

std::optional<Array> Array::joined(size_t count) const {
  size_t length = 1;
  ptrdiff_t step = 1;
  for (size_t axis = count; axis-- > 0;) {
    if (sizes[axis] == 1) continue;
    if (length == 1) step = strides[axis];
    if (size() > 0 && strides[axis] != step * static_cast<ptrdiff_t>(length)) return std::nullopt;
    length *= sizes[axis];
  }
  Array flat = *this;
  flat.rank = rank + 1 - count;
  flat.sizes[0] = length;
  flat.strides[0] = step;
  std::copy(sizes.begin() + count, sizes.begin() + rank, flat.sizes.begin() + 1);
  std::copy(strides.begin() + count, strides.begin() + rank, flat.strides.begin() + 1);
  return flat;
}

hone_tensor Array::tensor() const {
  require_rank(0, 4);
  hone_tensor described{type, buffer, offset, std::max<size_t>(rank, 1), {1}, {1}};
  for (size_t axis = 0; axis < rank; ++axis) {
    described.shape[axis] = sizes[axis];
    described.strides[axis] = sizes[axis] == 1 ? 1 : strides[axis];
  }
  // To the library, that would mean a packed array.
  if (size() > 0 && std::ranges::count(described.strides, 0) == 4) refuse_value("{} has only strides of 0", name);
  return described;
}

bool is_any_layout(const Array& /*array*/) { return true; }
bool is_one_vector(const Array& array) { return array.joined(array.rank).has_value(); }

bool suits_blas(const Array& array) {
  if (array.rank < 2) return true;
  for (size_t axis = 0; axis + 2 < array.rank; ++axis) {
    if (array.sizes[axis] > 1 && array.strides[axis] < 0) return false;
  }
  return array.lies_in(Layout::row_major) || array.lies_in(Layout::column_major);
}

bool is_packed_by_rows(const Array& array) {
  const auto flat = array.joined(array.rank);
  return flat && (flat->strides[0] == 1 || array.size() == 0);
}

Array Array::transposed() const {
  Array turned = *this;
  std::swap(turned.sizes.at(rank - 2), turned.sizes.at(rank - 1));
  std::swap(turned.strides.at(rank - 2), turned.strides.at(rank - 1));
  return turned;
}

bool Array::lies_in(Layout wanted) const {
  const size_t along = rank - (wanted == Layout::row_major ? 1 : 2);
  const size_t across = rank - (wanted == Layout::row_major ? 2 : 1);
  return size() == 0 || ((sizes.at(along) == 1 || strides.at(along) == 1) &&
                         (sizes.at(across) == 1 || std::cmp_greater_equal(strides.at(across), sizes.at(along))));
}

Layout Array::layout() const { return lies_in(Layout::row_major) ? Layout::row_major : Layout::column_major; }

MatrixView Array::matrix(Layout wanted) const {
  const bool by_rows = (lies_in(wanted) ? wanted : layout()) == Layout::row_major;
  const size_t across = rank - (by_rows ? 2 : 1);
  const size_t line = std::max<size_t>(by_rows ? columns() : rows(), 1);
  const ptrdiff_t step = rank == 3 && sizes[0] > 1 ? strides[0] : 0;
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
