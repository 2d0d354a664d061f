#include "core/platform/surroundings.hpp"

#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace hone {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Path user_cache_folder() {
  if (Path chosen = environment("XDG_CACHE_HOME"); !chosen.empty()) return chosen;
  const Path home = environment("HOME");
#ifdef __APPLE__
  return home.empty() ? home : home / "Library" / "Caches";
#else
  return home.empty() ? home : home / ".cache";
#endif
}

Path user_data_folder() {
  // The specification has a relative path ignored.
  if (const Path chosen = environment("XDG_DATA_HOME"); chosen.is_absolute()) return chosen / "hone";
  const Path home = environment("HOME");
#ifdef __APPLE__
  return home.empty() ? home : home / "Library" / "Application Support" / "hone";
#else
  return home.empty() ? home : home / ".local" / "share" / "hone";
#endif
}

Path temporary_folder() { return environment("TMPDIR").empty() ? "/tmp" : environment("TMPDIR"); }

size_t usable_processors() {
#ifdef CPU_COUNT
  // A batch scheduler grants a job only some of the machine's processors.
  cpu_set_t granted;
  if (::sched_getaffinity(0, sizeof granted, &granted) == 0) return static_cast<size_t>(CPU_COUNT(&granted));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace hone
