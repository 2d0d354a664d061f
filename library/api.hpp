#pragma once

#include "database/user_database.hpp"
#include "library/engine.hpp"

namespace hone {

/// The engine behind the C API, set up at the first call.
Engine& process_engine();
/// Has it take in results that were stored since.
void reread_database();
/// That of hone_set_database, else of the environment.
UserDatabase process_database();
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
