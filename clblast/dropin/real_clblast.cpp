#include "clblast/dropin/real_clblast.hpp"

#include "core/platform/shared_library.hpp"

void* hone::dropin::find_in_clblast(const char* mangled_name) {
  return find_loaded_function("libclblast.so.1", mangled_name);
}
