#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace hone {

using Path = std::filesystem::path;

// Hone's text is UTF-8, and a user's text becomes a path only through these. On Windows, Path's own conversions use
// Latin-1 with GCC 12, and with MSVC the program's code page, which a library cannot choose.

inline Path path_from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

inline std::string utf8(const Path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace hone
