// pyopencl's arrays as the library sees them.
#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <optional>
#include <span>

#include "core/text.hpp"
#include "hone/hone.hpp"

namespace hone::python {

namespace nb = nanobind;

template <typename... Values>
[[noreturn]] void refuse_value(fmt::format_string<const Values&...> pattern, const Values&... values) {
  throw nb::value_error(formatted(pattern, values...).c_str());
}
template <typename... Values>
[[noreturn]] void refuse_type(fmt::format_string<const Values&...> pattern, const Values&... values) {
  throw nb::type_error(formatted(pattern, values...).c_str());
}

/// What every call needs of pyopencl and NumPy.
struct Imports {
  nb::module_ opencl = nb::module_::import_("pyopencl"), arrays = nb::module_::import_("pyopencl.array");
  nb::object array = arrays.attr("Array"), empty = arrays.attr("empty"), queue_type = opencl.attr("CommandQueue");
  nb::object buffer_type = opencl.attr("Buffer"), context_type = opencl.attr("Context");
  nb::object event = opencl.attr("Event"), event_from_handle = event.attr("from_int_ptr");
  nb::object dtype_of = nb::module_::import_("numpy").attr("dtype");
  /// In the order of hone_precision. NumPy has no bfloat16 of its own.
  std::array<nb::object, 6> dtypes = {dtype_of("float16"),   nb::none(),
                                      dtype_of("float32"),   dtype_of("float64"),
                                      dtype_of("complex64"), dtype_of("complex128")};
  /// Interned, which halves the cost of asking for them.
  nb::object shape = interned("shape"), strides = interned("strides"), dtype = interned("dtype"),
             base_data = interned("base_data"), offset = interned("offset"), events = interned("events"),
             queue = interned("queue"), int_ptr = interned("int_ptr"), hostbuf = interned("hostbuf");

 private:
  static nb::object interned(const char* name) { return nb::steal(PyUnicode_InternFromString(name)); }
};
/// The module makes the first call as it is imported.
const Imports& imports();

template <typename Handle>
Handle handle_of(nb::handle object) {
  const auto address = nb::cast<intptr_t>(nb::getattr(object, imports().int_ptr));
  return reinterpret_cast<Handle>(address);  // NOLINT(performance-no-int-to-ptr)
}

const char* type_name(hone_precision type);
hone_precision type_of(nb::handle dtype, const char* owner);
bool is_complex(hone_precision type);
hone_precision real_type(hone_precision type);

using Shape = std::span<const size_t>;

std::string shape_text(Shape shape);

struct Array {
  static constexpr size_t kMaxRank = 8;

  /// Errors use the name.
  Array(nb::handle array, const char* argument_name);
  /// One of int32 or int64.
  static Array integers(nb::handle array, const char* name);
  /// A matrix of uint8 whose rows are blocks of this format. Its offset counts bytes, and all else weights.
  static Array quantized(nb::handle array, const char* name, std::string_view format);

  [[nodiscard]] Shape shape() const { return {sizes.data(), rank}; }
  [[nodiscard]] size_t size() const;
  [[nodiscard]] nb::object dtype() const { return nb::getattr(object, imports().dtype); }
  void require_rank(size_t least, size_t most) const;
  void require_shape(Shape wanted) const;
  void require_shape(std::initializer_list<size_t> wanted) const {
    require_shape(Shape(wanted.begin(), wanted.size()));
  }

  [[nodiscard]] VectorView vector() const;
  /// For routines that the order of the elements does not matter to.
  [[nodiscard]] VectorView vector_in_memory_order() const;
  /// The same elements with the first `count` axes as one, if their strides allow that.
  [[nodiscard]] std::optional<Array> joined(size_t count) const;
  /// For the calls that take up to four axes.
  [[nodiscard]] hone_tensor tensor() const;

  // The last two axes are a matrix's, and one before them a batch's.
  [[nodiscard]] size_t rows() const { return sizes.at(rank - 2); }
  [[nodiscard]] size_t columns() const { return sizes.at(rank - 1); }
  [[nodiscard]] Array transposed() const;
  [[nodiscard]] bool lies_in(Layout wanted) const;
  /// For one that suits BLAS.
  [[nodiscard]] Layout layout() const;
  /// Which of the layouts it is given in does not change the view, unless it has one row or column.
  [[nodiscard]] MatrixView matrix(Layout wanted) const;
  /// What makes it the matrix that it is, in a call with this layout.
  [[nodiscard]] Transpose transpose_in(Layout wanted) const { return lies_in(wanted) ? Transpose::no : Transpose::yes; }

  /// Whether the elements lie without gaps, by these axes from the slowest to the fastest.
  [[nodiscard]] bool is_packed_by(std::initializer_list<size_t> axes) const;

  /// For a call that takes several of the library's, which each see only their part.
  void require_apart_from(const Array& input) const;

  nb::object object;
  /// What owns the buffer; null if the array is empty.
  nb::object memory;
  const char* name;
  hone_precision type;
  size_t rank;
  std::array<size_t, kMaxRank> sizes{};
  /// In elements, as is the offset.
  std::array<ptrdiff_t, kMaxRank> strides{};
  cl_mem buffer = nullptr;
  size_t offset = 0;

 private:
  Array(nb::handle array, const char* argument_name, hone_precision (*type_for)(nb::handle dtype, const char* owner));
};

/// What routines ask of the layout of their arrays.
bool is_any_layout(const Array& array);
bool is_one_vector(const Array& array);
/// Vectors, and batches of matrices that have contiguous rows or columns.
bool suits_blas(const Array& array);
bool is_packed_by_rows(const Array& array);

}  // namespace hone::python
