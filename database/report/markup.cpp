#include "database/report/markup.hpp"

#include "core/text.hpp"

namespace hone::report {
namespace {

std::string escaped(std::string_view text, bool in_attribute) {
  std::string safe;
  for (const char c : text) {
    if (c == '&' || c == '<' || c == '>' || (c == '"' && in_attribute)) {
      safe += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&quot;";
    } else if (c == '\n' && in_attribute) {
      safe += "&#10;";
    } else {
      // XML has no way to write other control characters.
      safe += static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t' ? ' ' : c;
    }
  }
  return safe;
}

}  // namespace

void Element::set(std::string_view attribute, std::string_view value) {
  attributes += formatted(" {}=\"{}\"", attribute, escaped(value, true));
}

std::string Element::markup() const {
  std::string all = formatted("<{}{}>{}", tag, attributes, text);
  for (const Element& child : children) all += child.markup();
  return all += formatted("</{}>", tag);
}

Node add(Node parent, const char* tag, std::string_view text,
         std::initializer_list<std::pair<const char*, std::string>> attributes) {
  Element& element = parent->children.emplace_back(Element{tag, "", escaped(text, false), parent});
  for (const auto& [name, value] : attributes) element.set(name, value);
  return &element;
}

}  // namespace hone::report
