// What the calls of the C API that take a description share.
#pragma once

#include "library/arguments.hpp"

namespace hone::blas {

template <typename Given>
const Given& required(const Given* given, std::string_view name) {
  if (given == nullptr) refuse("{} is NULL", name);
  return *given;
}

inline Precision real_type(hone_precision given) {
  const Precision precision =
      kPrecisions.at(enumerator(given, HONE_F16, kPrecisions.size(), "hone_precision of floats"));
  if (is_complex(precision))
    throw StatusError(HONE_UNSUPPORTED_PRECISION, formatted("{} is not a real type", name(precision)));
  return precision;
}

inline CallExtras extras_of(const hone_queueing& queueing) {
  if (queueing.wait_count > 0 && queueing.wait_list == nullptr) refuse("the wait list is NULL");
  return {{queueing.wait_list, queueing.wait_count},
          queueing.workspace != nullptr ? std::optional(queueing.workspace) : std::nullopt};
}

// A size query allocates nothing.
inline constexpr CallExtras kWithoutScratch = {.scratch = cl_mem{}};

inline kernels::gemm::Activation activation_of(hone_activation given) {
  return kernels::gemm::Activation{enumerator(given, HONE_NO_ACTIVATION, 4, "hone_activation that this call can have")};
}

inline kernels::gemm::Math math_of(hone_math given, kernels::gemm::Math otherwise) {
  const int64_t math = enumerator(given, HONE_MATH_DEFAULT, 5, "hone_math");
  return math == HONE_MATH_DEFAULT ? otherwise : kernels::gemm::Math{math - HONE_MATH_PLAIN};
}

}  // namespace hone::blas
