#include "clblast/tuning/baseline.hpp"

#include <clblast.h>

#include <complex>

#include "clblast/tuning/calls.hpp"
#include "kernels/gemm/routine.hpp"

namespace hone::tuner::clblast {
namespace {

template <typename Element>
Element element_from(Number value) {
  Element element{};
  encode(std::is_same_v<Element, cl_half>               ? Precision::f16
         : std::is_same_v<Element, float>               ? Precision::f32
         : std::is_same_v<Element, double>              ? Precision::f64
         : std::is_same_v<Element, std::complex<float>> ? Precision::c32
                                                        : Precision::c64,
         value, reinterpret_cast<std::byte*>(&element));
  return element;
}

template <typename Element>
::clblast::StatusCode stream(const Routine& routine, const Problem& p, const Bindings& bindings,
                             cl_command_queue* queue) {
  using namespace ::clblast;
  constexpr bool kComplex = std::is_class_v<Element>;
  const auto at = [&](std::string_view name) { return static_cast<size_t>(p[routine.find_field(name).value()]); };
  const auto buffer = [&](size_t i) { return bindings.operands.at(i).buffer; };
  const auto offset = [&](size_t i) { return static_cast<size_t>(bindings.operands.at(i).offset); };
  const auto alpha = element_from<Element>(bindings.scalars.alpha);
  const auto layout = Layout::kColMajor;
  const std::string label = routine.labels(p);
  const auto transpose = label == "N" ? Transpose::kNo : label == "T" ? Transpose::kYes : Transpose::kConjugate;

#define VECTOR(i, increment) buffer(i), offset(i), at(increment)
  if (routine.name() == "gemv" && label != "R") {
    return Gemv(layout, transpose, at("m"), at("n"), alpha, VECTOR(0, "lda"), VECTOR(1, "incx"),
                element_from<Element>(bindings.scalars.beta), VECTOR(2, "incy"), queue);
  }
  if (routine.name() == "omatcopy")
    return Omatcopy(layout, transpose, at("m"), at("n"), alpha, VECTOR(0, "lda"), VECTOR(1, "ldb"), queue);
  if (label == "axpy") return Axpy(at("n"), alpha, VECTOR(0, "incx"), VECTOR(1, "incy"), queue);
  if (label == "scal") return Scal(at("n"), alpha, VECTOR(0, "incx"), queue);
  if (label == "copy") return Copy<Element>(at("n"), VECTOR(0, "incx"), VECTOR(1, "incy"), queue);
  if (label == "swap") return Swap<Element>(at("n"), VECTOR(0, "incx"), VECTOR(1, "incy"), queue);
  if (label == "nrm2") return Nrm2<Element>(at("n"), buffer(1), offset(1), VECTOR(0, "incx"), queue);
  if (label == "asum") return Asum<Element>(at("n"), buffer(1), offset(1), VECTOR(0, "incx"), queue);
  if (label == "iamax") return Amax<Element>(at("n"), buffer(1), offset(1), VECTOR(0, "incx"), queue);
  const auto inner = [&](auto function) {
    return function(at("n"), buffer(2), offset(2), VECTOR(0, "incx"), VECTOR(1, "incy"), queue, nullptr);
  };
  const auto outer = [&](auto function) {
    return function(layout, at("m"), at("n"), alpha, VECTOR(0, "incx"), VECTOR(1, "incy"), VECTOR(2, "lda"), queue,
                    nullptr);
  };
#undef VECTOR
  if constexpr (kComplex) {
    if (routine.name() == "dot") return inner(label == "dot" ? Dotu<Element> : Dotc<Element>);
    if (label == "geru" || label == "gerc") return outer(label == "geru" ? Geru<Element> : Gerc<Element>);
  } else {
    if (routine.name() == "dot") return inner(Dot<Element>);
    if (routine.name() == "ger") return outer(Ger<Element>);
  }
  return StatusCode::kNotImplemented;
}

}  // namespace

bool call_as_baseline(const Routine& routine, const Problem& problem, const Bindings& bindings,
                      cl_command_queue queue) {
  if (problem.precision == Precision::bf16) return false;
  if (routine.name() == "gemm")
    return kernels::gemm::has_blas_operands(problem) && call(routine, problem, bindings, queue) == 0;
  constexpr std::array by_precision = {stream<cl_half>,
                                       stream<cl_half>,
                                       stream<float>,
                                       stream<double>,
                                       stream<std::complex<float>>,
                                       stream<std::complex<double>>};
  return by_precision.at(static_cast<size_t>(problem.precision))(routine, problem, bindings, &queue) ==
         ::clblast::StatusCode::kSuccess;
}

}  // namespace hone::tuner::clblast
