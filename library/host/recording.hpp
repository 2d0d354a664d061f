// How libhone_blas tells `hone tune -- PROGRAM` which functions of which BLAS the program calls with large sizes.
#pragma once

#include "core/json.hpp"
#include "core/platform/files.hpp"
#include "core/platform/surroundings.hpp"
#include "library/call_tally.hpp"

namespace hone::host {

struct CalledFunction {
  /// Such as "scipy_cblas_dgemm64_".
  std::string name;
  /// Where the host's definition of it lies.
  Path library;

  auto operator<=>(const CalledFunction&) const = default;
};

inline void record_host_call(std::string_view name, const Path& library) {
  const Json record = {{"host_function", name}, {"library", utf8(absolute(library))}};
  static_cast<void>(open_for_append(path_in_environment(kRecordVariable)).write(json_text(record) + '\n'));
}

/// Empty for any other record.
inline std::optional<CalledFunction> host_call_in(const Json& record) {
  if (!record.contains("host_function")) return std::nullopt;
  return CalledFunction{text_member(record, "host_function"), path_from_utf8(text_member(record, "library"))};
}

}  // namespace hone::host
