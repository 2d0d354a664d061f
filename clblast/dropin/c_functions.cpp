// CLBlast's C functions, which call the C++ routines of the same name.
#include <clblast.h>
#include <clblast_c.h>

#include <algorithm>
#include <complex>
#include <vector>

namespace {

template <typename Value>
Value cpp(Value value) {
  return value;
}
std::complex<float> cpp(cl_float2 value) { return {value.s[0], value.s[1]}; }
std::complex<double> cpp(cl_double2 value) { return {value.s[0], value.s[1]}; }
clblast::Layout cpp(CLBlastLayout value) { return static_cast<clblast::Layout>(value); }
clblast::Transpose cpp(CLBlastTranspose value) { return static_cast<clblast::Transpose>(value); }
clblast::Triangle cpp(CLBlastTriangle value) { return static_cast<clblast::Triangle>(value); }
clblast::Diagonal cpp(CLBlastDiagonal value) { return static_cast<clblast::Diagonal>(value); }
clblast::KernelMode cpp(CLBlastKernelMode value) { return static_cast<clblast::KernelMode>(value); }
clblast::Side cpp(CLBlastSide value) { return static_cast<clblast::Side>(value); }

template <typename Scalar>
using Cpp = decltype(cpp(Scalar()));

template <typename Scalar>
std::vector<Cpp<Scalar>> converted(const Scalar* values, size_t count) {
  std::vector<Cpp<Scalar>> all(count);
  std::transform(values, values + count, all.begin(), [](Scalar value) { return cpp(value); });
  return all;
}

template <typename Routine, typename... Arguments>
CLBlastStatusCode call(Routine routine, Arguments... arguments) {
  return static_cast<CLBlastStatusCode>(routine(cpp(arguments)...));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)
extern "C" {
#include "clblast/dropin/c_functions.inc"
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)
