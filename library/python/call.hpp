#pragma once

#include <nanobind/stl/array.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/variant.h>

#include <algorithm>
#include <vector>

#include "library/python/arrays.hpp"

namespace hone::python {

/// Turns a failure into the exception that Python's users expect.
void raise_unless_ok(Status status);

/// A scalar that turns into whatever type a routine takes.
struct Number {
  std::complex<double> value;

  // NOLINTBEGIN(google-explicit-constructor)
  operator float() const { return static_cast<float>(value.real()); }
  operator double() const { return value.real(); }
  operator std::complex<float>() const { return std::complex<float>(value); }
  operator std::complex<double>() const { return value; }
  // NOLINTEND(google-explicit-constructor)
};

using Object = nb::handle;
using Complex = std::complex<double>;

/// hone.hpp's templates as types, for Call::run.
namespace routines {
#include "library/python/routines.inc"
}  // namespace routines

/// One call from Python: its queue, the events that it waits for, and the arrays that get its own event.
class Call {
 public:
  using Suits = bool (*)(const Array&);

  /// Without a queue it takes that of the first array that has one. It works on a packed copy of each array whose
  /// layout does not suit it.
  Call(nb::handle queue, nb::handle wait_for, Suits suits)
      : queue_object_(nb::borrow(queue)), wait_for_(wait_for), suits_(suits) {}

  /// The first array gives the call its type, which the others must have.
  Array read(nb::handle array, const char* name);
  Array read_any_type(nb::handle array, const char* name);
  /// Notes an array that is taken as it lies.
  Array read_as_is(const Array& array);
  Array read_matrix(nb::handle array, const char* name);
  Array read_square(nb::handle array, const char* name);
  Array written(nb::handle array, const char* name);
  Array written_as_is(const Array& array);
  /// `out`, or if that is None a new array.
  Array result(nb::handle out, Shape shape, Layout layout = Layout::row_major, nb::handle dtype = {});
  Array result(nb::handle out, std::initializer_list<size_t> shape, Layout layout = Layout::row_major) {
    return result(out, Shape(shape.begin(), shape.size()), layout);
  }
  /// `out`, which has one element, or if that is None a new array without dimensions. And where that element lies.
  std::pair<nb::object, ResultView> number_result(nb::handle out, nb::handle dtype);

  /// The matrix itself, or a copy where a routine cannot take it as transposed.
  Array in_layout(const Array& matrix, Layout layout);

  /// The array itself, or a packed copy unless it `suits`.
  Array input_that(Suits suits, const Array& input);
  /// Likewise. finish() copies it back.
  Array output_that(Suits suits, const Array& output);
  /// Ends a call that writes an array, and gives that as the caller knows it.
  nb::object finish(const Array& result);

  [[nodiscard]] bool is_written(const Array& array) const;
  [[nodiscard]] hone_precision type() const { return type_; }
  [[nodiscard]] nb::handle dtype() const { return dtype_; }
  [[nodiscard]] Number number(std::complex<double> value, const char* name) const;
  /// From a number, or from an array of one element, which is of the call's type or of its real one.
  hone_scalar scalar(nb::handle given, const char* name);
  /// Refuses a factor for a result that does not exist yet.
  [[nodiscard]] Number beta(std::complex<double> value, nb::handle out) const;
  cl_command_queue queue();

  /// Calls `enqueue(queue, event)` without the GIL, after the arrays' events.
  template <typename Enqueue>
  void submit(const Enqueue& enqueue) {
    await_events();
    cl_event event = nullptr;
    Status status{};
    {
      const nb::gil_scoped_release released;
      status = enqueue(queue_, &event);
    }
    if (!status.ok()) raise(status);
    announce(event);
  }

  template <typename Routine, typename... Arguments>
  void run(const Arguments&... arguments) {
    if (!Routine::kIsOffered.at(type_)) refuse_type("this routine does not take {}", type_name(type_));
    submit([&](cl_command_queue queue, cl_event* event) {
      switch (type_) {
        case HONE_F16: return call_as<Routine, Half>(arguments..., queue, event);
        case HONE_BF16: return call_as<Routine, BFloat16>(arguments..., queue, event);
        case HONE_F32: return call_as<Routine, float>(arguments..., queue, event);
        case HONE_F64: return call_as<Routine, double>(arguments..., queue, event);
        case HONE_C32: return call_as<Routine, std::complex<float>>(arguments..., queue, event);
        default: return call_as<Routine, std::complex<double>>(arguments..., queue, event);
      }
    });
  }

 private:
  struct Operand {
    nb::object array, memory;
    const char* name;
    cl_mem buffer;
    bool is_written;
  };

  template <typename Routine, typename Element, typename... Arguments>
  static Status call_as(const Arguments&... arguments) {
    if constexpr (Routine::kIsOffered[detail::Traits<Element>::kPlace]) {
      return Routine::template call<Element>(arguments...);
    } else {
      return {HONE_UNSUPPORTED_PRECISION};
    }
  }

  Array read_alike(nb::handle array, const char* name);
  Array copy_of(const Array& array, Layout layout);
  nb::object allocated(Shape shape, nb::handle dtype, Layout layout);
  void await_events();
  void raise(Status failure) const;
  void announce(cl_event event);

  nb::object queue_object_, dtype_;
  nb::handle wait_for_;
  Suits suits_;
  /// Each copy that is written, with the array that it stands for.
  std::vector<std::pair<Array, Array>> staged_;
  cl_command_queue queue_ = nullptr;
  hone_precision type_ = HONE_F32;
  std::vector<Operand> operands_;
};

/// Adds a function whose last arguments are the keywords `queue` and `wait_for`.
template <typename Function, typename... Arguments>
void define(nb::module_& module, const char* name, const char* about, Function function,
            const Arguments&... arguments) {
  module.def(name, function, arguments..., nb::arg("queue") = nb::none(), nb::arg("wait_for") = nb::none(), about);
}

inline constexpr nb::kw_only kKeywords;

/// Copies the elements of two arrays of one shape that the call knows, whatever their layouts.
void copy_elements(Call& call, const Array& source, const Array& target);

void define_routines(nb::module_& module);
void define_inference(nb::module_& module);
void define_tensors(nb::module_& module);
void define_transforms(nb::module_& module);
void forget_transform_plans();

/// Down and across, or one number for both.
using Pair = std::variant<size_t, std::array<size_t, 2>>;
inline size_t along(const Pair& pair, size_t side) {
  return pair.index() == 0 ? std::get<0>(pair) : std::get<1>(pair).at(side);
}

using Word = std::optional<std::string_view>;

/// None is 0, and the words count from 1.
template <typename Enum>
Enum chosen(Word word, const char* name, std::initializer_list<std::string_view> words) {
  const auto* found = std::ranges::find(words, word.value_or(""));
  if (word && found == words.end())
    refuse_value("{} is '{}', not None or one of {}", name, excerpt(*word), join(words, ", "));
  return static_cast<Enum>(word ? found - words.begin() + 1 : 0);
}
inline hone_activation activation_of(Word word) {
  return chosen<hone_activation>(word, "activation", {"relu", "gelu", "silu", "reglu", "geglu", "swiglu"});
}
inline hone_math math_of(Word word) { return chosen<hone_math>(word, "math", {"plain", "split", "tf32", "half"}); }

inline Triangle triangle_of(bool lower) { return lower ? Triangle::lower : Triangle::upper; }
inline Diagonal diagonal_of(bool unit) { return unit ? Diagonal::unit : Diagonal::non_unit; }
inline Transpose adjoint_if(bool adjoint) { return adjoint ? Transpose::conjugate : Transpose::no; }

}  // namespace hone::python
