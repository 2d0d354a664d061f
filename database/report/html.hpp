// The report's building blocks.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "database/report/markup.hpp"

namespace hone::report {

using Cells = std::vector<std::string>;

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
