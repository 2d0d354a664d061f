// What the system and the user have set up for this process.
#pragma once

#include "core/platform/path.hpp"

namespace hone {

/// The variable's value, or empty.
std::string environment(const char* name);
inline Path path_in_environment(const char* name) { return path_from_utf8(environment(name)); }

/// Where this user's programs keep their caches, or empty.
Path user_cache_folder();

/// Hone's own among the folders where this user's programs keep their data, or empty.
Path user_data_folder();
Path temporary_folder();

/// Whether the system resets any GPU whose work takes more than two seconds.
#ifdef _WIN32
inline constexpr bool kSystemResetsGpus = true;
#else
inline constexpr bool kSystemResetsGpus = false;
#endif

/// The number of processors that this process may use.
size_t usable_processors();

}  // namespace hone
