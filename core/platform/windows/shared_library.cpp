#include "core/platform/shared_library.hpp"

#include "core/platform/windows/system.hpp"

namespace hone {

void* load_function(const char* library, const char* name) {
  const HMODULE module = ::LoadLibraryExW(utf16(library).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  return module != nullptr ? reinterpret_cast<void*>(::GetProcAddress(module, name)) : nullptr;
}

}  // namespace hone
