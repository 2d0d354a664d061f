// What the files of this folder share.
#pragma once

#include <windows.h>

#include "core/platform/descriptor.hpp"

namespace hone {

// Only 32 bits of a handle are significant.
inline HANDLE handle_of(const Descriptor& descriptor) { return LongToHandle(descriptor.number()); }
inline Descriptor owning(HANDLE handle) { return Descriptor(handle != nullptr ? HandleToLong(handle) : -1); }

inline std::wstring utf16(std::string_view text) { return path_from_utf8(text).native(); }

/// As on POSIX, others may read, write, replace or remove the file meanwhile.
Descriptor open_shared(const Path& path, DWORD access, DWORD creation);

/// Null stands for the program.
inline Path module_file(HMODULE module) {
  constexpr DWORD kLongestPath = 32'768;
  std::wstring path(kLongestPath, L'\0');
  path.resize(::GetModuleFileNameW(module, path.data(), kLongestPath));
  return path;
}

}  // namespace hone
