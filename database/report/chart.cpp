#include "database/report/chart.hpp"
#include "core/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace hone::report {
namespace {

constexpr double kWidth = 440;
constexpr double kLeft = 52;
constexpr double kRight = 16;
constexpr double kTop = 8;
constexpr double kBottom = 36;
constexpr double kMaxTicks = 7;

std::string pixels(double value) { return formatted("{:.1f}", value); }

std::string tick_text(double value, double base) {
  const double step = base == 2 ? 1024 : 1000;
  size_t prefix = 0;
  for (; value >= step && prefix < 5; ++prefix) value /= step;
  return formatted("{:.3g}{}", value, std::array{"", "k", "M", "G", "T", "P"}.at(prefix));
}

std::vector<double> ticks(const Chart::Axis& axis) {
  const auto first = static_cast<int>(std::ceil(std::log(axis.low) / std::log(axis.base) - 1e-9));
  const auto last = static_cast<int>(std::floor(std::log(axis.high) / std::log(axis.base) + 1e-9));
  const int step = std::max(1, static_cast<int>(std::ceil((last - first) / kMaxTicks)));
  std::vector<double> values;
  // A short axis may hold no power at all.
  if (axis.base == 10 && axis.high < 30 * axis.low) {
    const std::vector<double> steps = axis.high < 2.5 * axis.low
                                          ? std::vector{1.0, 1.1, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0}
                                          : std::vector{1.0, 2.0, 5.0};
    for (int power = first - 1; power <= last; ++power) {
      for (const double each : steps) values.push_back(each * std::pow(10, power));
    }
    std::erase_if(values, [&](double value) { return value < axis.low || value > axis.high; });
    return values;
  }
  for (int power = first; power <= last; power += step) values.push_back(std::pow(axis.base, power));
  return values;
}

}  // namespace

std::string colour(size_t index) {
  return formatted("hsl({},{}%,{}%)", (215 + 137 * index) % 360, 68 - 12 * (index / 5 % 2), 50 + 9 * (index % 3));
}

void add_key(Node parent, const std::string& fill, std::string_view text) {
  const Node key = add(parent, "div", {}, {{"class", "key"}});
  add(key, "i", {}, {{"style", "background:" + fill}});
  add(key, "span", text);
}

Chart::Chart(Node parent, Axis x, Axis y, double height)
    : svg_(add(parent, "svg", {}, {{"viewBox", formatted("0 0 {} {}", kWidth, height)}, {"role", "img"}})),
      x_(std::move(x)),
      y_(std::move(y)),
      height_(height) {
  const Spot low = placed({x_.low, y_.low});
  const Spot high = placed({x_.high, y_.high});
  const auto grid = [&](Spot from, Spot to) {
    add(svg_, "path", {},
        {{"class", "grid"},
         {"d", formatted("M{} {}L{} {}", pixels(from.x), pixels(from.y), pixels(to.x), pixels(to.y))}});
  };
  const auto label = [&](std::string_view text, Spot at, const char* anchor) {
    return add(svg_, "text", text, {{"x", pixels(at.x)}, {"y", pixels(at.y)}, {"text-anchor", anchor}});
  };
  for (const double value : ticks(x_)) {
    const double at = placed({value, y_.low}).x;
    grid({at, low.y}, {at, high.y});
    label(tick_text(value, x_.base), {at, low.y + 14}, "middle");
  }
  for (const double value : ticks(y_)) {
    const double at = placed({x_.low, value}).y;
    grid({low.x, at}, {high.x, at});
    label(tick_text(value, y_.base), {low.x - 6, at + 4}, "end");
  }
  label(x_.title, {(low.x + high.x) / 2, height - 5}, "middle");
  label(y_.title, {-(low.y + high.y) / 2, 11}, "middle")->set("transform", "rotate(-90)");
}

Spot Chart::placed(Spot spot) const {
  const auto share = [](double value, const Axis& axis) {
    return std::clamp(std::log(value / axis.low) / std::log(axis.high / axis.low), 0.0, 1.0);
  };
  return {kLeft + share(spot.x, x_) * (kWidth - kLeft - kRight),
          height_ - kBottom - share(spot.y, y_) * (height_ - kTop - kBottom)};
}

void Chart::dot(Spot spot, const std::string& fill, std::string_view tip) {
  const Spot at = placed(spot);
  add(add(svg_, "circle", {},
          {{"cx", pixels(at.x)}, {"cy", pixels(at.y)}, {"r", "2.8"}, {"fill", fill}, {"opacity", ".8"}}),
      "title", tip);
}

void Chart::line(const std::vector<Spot>& spots, const std::string& stroke, std::string_view name) {
  std::string points;
  for (const Spot spot : spots) points += formatted("{},{} ", pixels(placed(spot).x), pixels(placed(spot).y));
  add(add(svg_, "polyline", {}, {{"points", points}, {"fill", "none"}, {"stroke", stroke}, {"stroke-width", "1.8"}}),
      "title", name);
  add_key(svg_->parent, stroke, name);
}

void Chart::mark(Spot spot, std::string_view word) {
  const Spot at = placed(spot);
  const bool is_right = at.x > kWidth / 2;
  add(svg_, "circle", {}, {{"cx", pixels(at.x)}, {"cy", pixels(at.y)}, {"r", "4"}, {"class", "mark"}});
  add(svg_, "text", word,
      {{"x", pixels(at.x + (is_right ? -7 : 7))},
       {"y", pixels(std::max(at.y - 7, 2 * kTop))},
       {"text-anchor", is_right ? "end" : "start"}});
}

void Chart::box(Spot low, Spot high, const std::string& fill, std::string_view tip) {
  const Spot from = placed(low);
  const Spot to = placed(high);
  add(add(svg_, "rect", {},
          {{"x", pixels(from.x)},
           {"y", pixels(to.y)},
           {"width", pixels(to.x - from.x)},
           {"height", pixels(from.y - to.y)},
           {"fill", fill},
           {"shape-rendering", "crispEdges"}}),
      "title", tip);
}

}  // namespace hone::report
