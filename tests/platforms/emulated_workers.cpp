// Preloaded under qemu, where the kernel cannot start an Arm program by itself: it starts hone's workers under qemu
// too.
#include <spawn.h>

#include <string>
#include <vector>

#include "core/platform/shared_library.hpp"

extern "C" [[gnu::visibility("default")]] int posix_spawn(pid_t* id, const char* path,
                                                          const posix_spawn_file_actions_t* actions,
                                                          const posix_spawnattr_t* attributes, char* const* arguments,
                                                          char* const* variables) {
  if (arguments[1] == nullptr || std::string(arguments[1]) != "worker") {
    const auto real = reinterpret_cast<decltype(&posix_spawn)>(hone::find_next_function("posix_spawn"));
    return real(id, path, actions, attributes, arguments, variables);
  }
  std::string emulator = "qemu-aarch64";
  std::vector<char*> emulated = {emulator.data(), arguments[0], arguments[1], nullptr};
  return posix_spawnp(id, emulator.c_str(), actions, attributes, emulated.data(), variables);
}
