// All text goes through the XML writer, so a user's text stays text.
#pragma once

#include <pugixml.hpp>
#include <span>
#include <string>
#include <vector>

namespace hone::report {

using Node = pugi::xml_node;
using Cells = std::vector<std::string>;

Node add(Node parent, const char* tag, std::string_view text = {},
         std::initializer_list<std::pair<const char*, std::string>> attributes = {});
Node add_link(Node parent, std::string_view text, const std::string& id);
/// The first row is the header.
void add_table(Node parent, const std::vector<Cells>& rows);
Node add_figure(Node parent, std::string_view title, std::string_view caption);

struct Bar {
  std::string label;
  /// From 0 to 1.
  double length;
  std::string text;
  /// What the label links to, if anything.
  std::string id = {};
};
void add_bars(Node parent, std::span<const Bar> bars);

/// Such as "1.25×".
std::string factor_text(double factor);
/// Three digits and a prefix, such as "52.1 T".
std::string with_prefix(double value);

}  // namespace hone::report
