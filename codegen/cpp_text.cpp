#include "codegen/cpp_text.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace hone::codegen {

std::string literal(std::string_view text) {
  std::string code = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '?') {
      code += {'\\', c};
    } else if (c < ' ' || c > '~') {
      const auto byte = static_cast<unsigned char>(c);
      code += formatted("\\{}{}{}", byte / 64, byte / 8 % 8, byte % 8);
    } else {
      code += c;
    }
  }
  return code + '"';
}

std::string comment_text(std::string_view text) {
  // A backslash, or its trigraph, would continue the comment on the next line.
  std::string safe = excerpt(text, 200);
  std::ranges::replace(safe, '\\', '/');
  std::ranges::replace(safe, '?', '.');
  return safe;
}

std::string identifier(std::string_view text) {
  std::string name = slug(text);
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace hone::codegen
