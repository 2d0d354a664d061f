#include "core/platform/shared_library.hpp"

#include "core/platform/windows/system.hpp"

namespace hone {

void* load_function(const char* library, const char* name) {
  const HMODULE module = ::LoadLibraryExW(utf16(library).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  return module != nullptr ? reinterpret_cast<void*>(::GetProcAddress(module, name)) : nullptr;
}

Path module_of(void* function) {
  HMODULE module = nullptr;
  ::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       static_cast<LPCWSTR>(function), &module);
  return module_file(module);
}

}  // namespace hone
