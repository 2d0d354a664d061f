// A tree of HTML or XML elements. All text is escaped on its way in, so a user's text stays text.
#pragma once

#include <list>
#include <string>
#include <string_view>

namespace hone::report {

struct Element {
  std::string tag, attributes, text;
  Element* parent = nullptr;
  std::list<Element> children;

  void set(std::string_view attribute, std::string_view value);
  /// With an end tag for every element, as HTML has no other way to close one.
  [[nodiscard]] std::string markup() const;
};

using Node = Element*;

Node add(Node parent, const char* tag, std::string_view text = {},
         std::initializer_list<std::pair<const char*, std::string>> attributes = {});

}  // namespace hone::report
