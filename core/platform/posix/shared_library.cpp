#include "core/platform/shared_library.hpp"

#include <dlfcn.h>

namespace hone {

void* load_function(const char* library, const char* name) {
  void* handle = ::dlopen(library, RTLD_LAZY);
  return handle != nullptr ? ::dlsym(handle, name) : nullptr;
}

Path module_of(void* function) {
  Dl_info found{};
  return ::dladdr(function, &found) != 0 ? found.dli_fname : "";
}

void* find_loaded_function(const char* library, const char* name) {
  void* handle = ::dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  if (handle == nullptr) return find_next_function(name);
  void* function = ::dlsym(handle, name);
  ::dlclose(handle);
  return function;
}

void* find_next_function(const char* name) { return ::dlsym(RTLD_NEXT, name); }

}  // namespace hone
