#pragma once

#include "tuner/workload/workload.hpp"

namespace hone::workload {

/// What a name such as rocblas_dgemm_strided_batched says.
struct FunctionName {
  /// Null for a composite routine.
  const Family* family = nullptr;
  /// In lower case and without prefixes and suffixes, such as "scal".
  std::string routine = {};
  /// Whether that is one of the family's operations rather than its name alone.
  bool is_operation = false;
  /// The data's precision, if the name has its letter.
  std::string letter = {};
  bool batched = false;
  bool strided = false;
  /// Whether it ends in _ex, and so takes a type for each argument.
  bool extended = false;
};

/// Throws a Skipped if Hone has no such routine.
FunctionName parse_function_name(std::string_view text, const Context& context);

/// Why a line gives no problem although the file as a whole is fine.
struct Skipped {
  std::string reason;
};

}  // namespace hone::workload
