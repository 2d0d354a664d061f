#pragma once

#include <string>
#include <string_view>

#include <array>
#include "core/text.hpp"

namespace hone::codegen {

/// A C++ string literal in plain ASCII, whatever the bytes.
std::string literal(std::string_view text);

/// Text that is safe after //.
std::string comment_text(std::string_view text);

/// A name that is neither a keyword nor reserved, once it has a prefix such as "hone_".
std::string identifier(std::string_view text);

/// An initialiser list, such as {1, 2}.
template <typename... Parts>
std::string braced(const Parts&... parts) {
  return '{' + join(std::array{formatted("{}", parts)...}, ", ") + '}';
}

}  // namespace hone::codegen
