#include "core/platform/surroundings.hpp"

#include <algorithm>
#include <thread>

#include "core/platform/windows/system.hpp"

namespace hone {

// The C library's copy of the variables lacks those that another C library in the process has set.
std::string environment(const char* name) {
  const std::wstring wide_name = utf16(name);
  std::wstring value(::GetEnvironmentVariableW(wide_name.c_str(), nullptr, 0), L'\0');
  value.resize(::GetEnvironmentVariableW(wide_name.c_str(), value.data(), static_cast<DWORD>(value.size())));
  return utf8(value);
}

Path user_cache_folder() { return path_in_environment("LOCALAPPDATA"); }

Path user_data_folder() {
  const Path local = path_in_environment("LOCALAPPDATA");
  return local.empty() ? local : local / "hone-data";
}

Path temporary_folder() { return std::filesystem::temp_directory_path(); }

size_t usable_processors() { return std::max(1U, std::thread::hardware_concurrency()); }

}  // namespace hone
