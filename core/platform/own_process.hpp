#pragma once

#include <atomic>
#include <cstdio>
#include <optional>

#include "core/platform/descriptor.hpp"

namespace hone {

/// Set by Ctrl-C or SIGTERM from now on. A second signal ends the process.
const std::atomic<bool>& interruption();

Path own_executable();

/// From now on output is UTF-8 with plain line feeds, and appears as it is printed, in a pipe too.
void prepare_standard_streams();

/// Sets an environment variable, unless the user has.
void set_default_variable(const char* name, const char* value);

/// Lets other processes go first when processors are short.
void lower_own_priority();

/// The columns of the terminal that stdout or stderr goes to; empty if it goes elsewhere.
std::optional<size_t> terminal_width(FILE* stream);

}  // namespace hone
