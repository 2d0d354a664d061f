#include "database/report/html.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace hone::report {

void add_table(Node parent, const std::vector<Cells>& rows) {
  const Node table = add(parent, "table");
  for (const auto& row : rows) {
    const Node line = add(table, "tr");
    for (const std::string& cell : row) add(line, &row == &rows.front() ? "th" : "td", cell);
  }
}

Node add_link(Node parent, std::string_view text, const std::string& id) {
  return id.empty() ? add(parent, "span", text) : add(parent, "a", text, {{"href", '#' + id}});
}

Node add_figure(Node parent, std::string_view title, std::string_view caption) {
  const Node figure = add(parent, "figure");
  add(figure, "h3", title);
  add(figure, "p", caption);
  return figure;
}

void add_bars(Node parent, std::span<const Bar> bars) {
  const Node list = add(parent, "div", {}, {{"class", "bars"}});
  for (const Bar& bar : bars) {
    add_link(list, bar.label, bar.id);
    add(add(list, "b"), "i", {}, {{"style", formatted("width:{:.1f}%", 100 * std::clamp(bar.length, 0.005, 1.0))}});
    add(list, "small", bar.text);
  }
}

std::string factor_text(double factor) { return formatted("{:.{}f}", factor, factor < 10 ? 2 : 1) + "×"; }

std::string with_prefix(double value) {
  size_t prefix = 0;
  for (; value >= 999.5 && prefix < 5; ++prefix) value /= 1000;
  return formatted("{:.3g} {}", value, std::array{"", "k", "M", "G", "T", "P"}.at(prefix));
}

}  // namespace hone::report
