#pragma once

#include "database/report/html.hpp"

namespace hone::report {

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
  /// Its name goes into a key below the chart.
  void line(const std::vector<Spot>& spots, const std::string& stroke, std::string_view name);
  /// A ring with a word beside it.
  void mark(Spot spot, std::string_view word);
  void box(Spot low, Spot high, const std::string& fill, std::string_view tip);

 private:
  [[nodiscard]] Spot placed(Spot spot) const;

  Node svg_;
  Axis x_, y_;
  double height_;
};

}  // namespace hone::report
