#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hone::report {

using Node = pugi::xml_node;

/// Appends an element. All text goes through the XML writer, so a user's text stays text.
Node add(Node parent, const char* tag, std::string_view text = {},
         std::initializer_list<std::pair<const char*, std::string>> attributes = {});
void add_table(Node parent, const std::vector<std::vector<std::string>>& rows);

/// Distinct colours, as many as are asked for.
std::string colour(size_t index);
void add_key(Node parent, const std::string& fill, std::string_view text);

struct Spot {
  double x, y;
};

/// An SVG plot with two logarithmic axes.
class Chart {
 public:
  struct Axis {
    std::string title;
    double low, high;
    /// Ticks are at its powers.
    double base = 10;
  };
  Chart(Node parent, Axis x, Axis y, double height = 260);

  void dot(Spot spot, const std::string& fill, std::string_view tip);
  void line(const std::vector<Spot>& spots, const std::string& stroke, std::string_view tip);
  void box(Spot low, Spot high, const std::string& fill, std::string_view tip);

 private:
  [[nodiscard]] Spot placed(Spot spot) const;

  Node svg_;
  Axis x_, y_;
  double height_;
};

}  // namespace hone::report
