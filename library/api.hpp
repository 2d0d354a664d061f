#pragma once

#include "library/engine.hpp"

namespace hone {

/// The engine behind the C API, set up at the first call.
Engine& process_engine();
/// That of hone_set_database, else of HONE_DATABASE. Empty for none.
Path process_database();
DiskCache process_cache();

/// Keeps the message of the exception being handled for hone_last_error(), and returns its status.
hone_status status_of_exception() noexcept;

template <typename Action>
hone_status guarded(Action&& action) noexcept {
  try {
    action();
    return HONE_SUCCESS;
  } catch (...) {
    return status_of_exception();
  }
}

}  // namespace hone
