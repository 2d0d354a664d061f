#pragma once

#include <string>
#include <string_view>

namespace hone::codegen {

/// A C++ string literal in plain ASCII, whatever the bytes.
std::string literal(std::string_view text);

/// Text that is safe after //.
std::string comment_text(std::string_view text);

/// A name that is neither a keyword nor reserved, once it has a prefix such as "hone_".
std::string identifier(std::string_view text);

}  // namespace hone::codegen
