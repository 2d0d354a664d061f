// Which kernel the range rules choose over the first two sizes, within those that were measured.
#include "database/report/chart.hpp"
#include "database/report/sheet.hpp"
#include "database/table_builder.hpp"

namespace hone::report {
namespace {

constexpr int kMapCells = 28;

struct MapExtent {
  Chart::Axis across, down;
  /// The other sizes are the median ones.
  Sizes usual;
};

MapExtent measured_extent(std::span<const ExactRow> rows, const std::vector<Axis>& axes) {
  MapExtent extent{};
  for (size_t axis = 0; axis < extent.usual.size(); ++axis) {
    std::vector<int64_t> sizes;
    for (const ExactRow& row : rows) sizes.push_back(std::max<int64_t>(row.sizes.at(axis), 1));
    std::ranges::sort(sizes);
    extent.usual.at(axis) = sizes[sizes.size() / 2];
    const Chart::Axis whole{axis < axes.size() ? std::string(axes[axis].name) : "", static_cast<double>(sizes.front()),
                            static_cast<double>(sizes.back()), 2};
    if (axis == 0) extent.across = whole;
    if (axis == 1) extent.down = whole;
  }
  return extent;
}

void add_kernel_map(Node figures, const Table& table, const Entry& entry, const std::vector<Axis>& axes) {
  const MapExtent extent = measured_extent(table.rows.subspan(entry.rows.first, entry.rows.count), axes);
  if (extent.across.high < 4 * extent.across.low || extent.down.high < 4 * extent.down.low) return;
  const auto side = [](const Chart::Axis& axis, double cell) {
    return axis.low * std::pow(axis.high / axis.low, cell / kMapCells);
  };
  const auto choice_at = [&](int column, int row) {
    Sizes sizes = {std::llround(side(extent.across, column + 0.5)), std::llround(side(extent.down, row + 0.5)),
                   extent.usual[2], extent.usual[3]};
    // Sizes that kernels like best, as the map cannot show the others too.
    for (int64_t& size : sizes) size = size > 32 ? round_up(size, 8) : size;
    return table.choices_for(entry, sizes).front();
  };
  std::vector<uint32_t> used;
  for (int cell = 0; cell < kMapCells * kMapCells; ++cell) {
    const uint32_t config = choice_at(cell % kMapCells, cell / kMapCells);
    if (std::ranges::count(used, config) == 0) used.push_back(config);
  }
  if (used.size() < 2) return;

  std::vector<std::string> rest;
  for (size_t axis = 2; axis < axes.size(); ++axis)
    rest.push_back(formatted("{} is {}", axes[axis].name, extent.usual.at(axis)));
  const Node figure =
      add_figure(figures, formatted("Kernels by size{}{}", entry.variant.empty() ? "" : " for ", entry.variant),
                 formatted("The range rules' first choice{}{}.", rest.empty() ? "" : " where ", join(rest, " and ")));
  Chart chart(figure, extent.across, extent.down, 280);
  for (int row = 0; row < kMapCells; ++row) {
    for (int first = 0, end = 0; first < kMapCells; first = end) {
      const uint32_t config = choice_at(first, row);
      while (end < kMapCells && choice_at(end, row) == config) ++end;
      chart.box({side(extent.across, first), side(extent.down, row)},
                {side(extent.across, end), side(extent.down, row + 1)},
                colour(static_cast<size_t>(std::ranges::find(used, config) - used.begin())), table.configs[config]);
    }
  }
  for (size_t i = 0; i < used.size(); ++i) add_key(figure, colour(i), table.configs[used[i]]);
}

}  // namespace

void add_kernel_maps(Node figures, const Sheet& sheet) {
  if (sheet.family == nullptr || !serves(*sheet.results, *sheet.family)) return;
  const std::vector<Axis> axes = sheet.family->routine->axes();
  // Where each length has its own programs, the table of winners says more than a map of the rules.
  if (axes.size() < 2 || std::ranges::any_of(axes, &Axis::compiled)) return;
  const BuiltTable built(*sheet.family, std::array{sheet.results});
  for (const Entry& entry : built.table().entries) {
    if (entry.root != kNoRules) add_kernel_map(figures, built.table(), entry, axes);
  }
}

}  // namespace hone::report
