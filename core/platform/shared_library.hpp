#pragma once

#include "core/platform/path.hpp"

namespace hone {

/// The address of a function in a shared library, which is loaded if need be and stays so. Null if there is none.
void* load_function(const char* library, const char* name);

/// The file of the library or program that has this function.
Path module_of(void* function);

/// That which this code is linked into.
inline Path own_module() { return module_of(reinterpret_cast<void*>(&load_function)); }

#ifndef _WIN32
/// The same, but only if the program has already loaded the library, in any way.
void* find_loaded_function(const char* library, const char* name);

/// The definition that this library's own hides, or null.
void* find_next_function(const char* name);
#endif

}  // namespace hone
