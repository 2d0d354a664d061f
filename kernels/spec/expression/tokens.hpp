#pragma once

#include "kernels/spec/expression/value.hpp"

namespace hone::spec {

struct Token {
  enum class Kind : uint8_t { word, symbol, literal, end };

  Kind kind;
  /// A part of the expression's text.
  std::string_view text;
  Value literal = {};
};

/// The last is of the kind `end`. A dotted name is one word.
std::vector<Token> tokens_of(std::string_view text);

/// Letters, digits and underscores, with no digit in front.
bool is_identifier(std::string_view text);

}  // namespace hone::spec
