#include "kernels/common/band.hpp"

#include "core/error.hpp"
#include "kernels/common/options.hpp"
#include "kernels/common/reference.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels {
namespace {

// Kernels count rows and columns in int, a whole tile past the edge.
constexpr int64_t kMaxTileSide = 2048;

// As in band.cl.
struct BandOrigins {
  int64_t first, step, curve;

  explicit BandOrigins(const Band& band)
      : first(band.storage == kBanded ? band.above : 0),
        step(band.storage == kPacked ? (band.below > 0 ? band.m : 0) : band.ld - (band.storage == kBanded ? 1 : 0)),
        curve(band.storage != kPacked ? 0
              : band.below > 0        ? -1
                                      : 1) {}
};

}  // namespace

int64_t Band::least_ld() const {
  return storage == kBanded ? below + above + 1 : storage == kFull ? std::max<int64_t>(m, 1) : 1;
}

int64_t Band::place(int64_t row, int64_t column) const {
  const BandOrigins origins(*this);
  return origins.first + column * origins.step + origins.curve * (column * (column + 1) / 2) + row;
}

int64_t Band::extent() const {
  const int64_t last = std::min(n, m + above) - 1;
  return m == 0 || n == 0 ? 0 : place(end_row(last) - 1, last) + 1;
}

Operand Band::operand(Precision precision, int64_t offset, Operand::Access access) const {
  Operand a{"A", type_of(precision), access, offset, extent()};
  if (storage == kBanded) a.footprint = {below + above + 1, n, ld};
  if (storage == kFull)
    a.footprint = {m, n, ld, 1, 0, unit && below == 0 ? -1 : below, unit && above == 0 ? -1 : above};
  return a;
}

double Band::elements() const {
  const auto corner = [](int64_t side) {
    return side > 0 ? static_cast<double>(side) * static_cast<double>(side + 1) / 2 : 0;
  };
  return static_cast<double>(m) * static_cast<double>(n) - corner(m - 1 - below) + corner(m - 1 - below - n) -
         corner(n - 1 - above) + corner(n - 1 - above - m);
}

Number Band::value(const InputReader& input, int64_t row, int64_t column) const {
  if (row == column && unit) return 1;
  const Number stored = input(0, place(row, column));
  return row == column && hermitian ? stored.real() : conjugate_if(conjugated, stored);
}

std::vector<Argument> Band::arguments() const {
  using A = Argument;
  const BandOrigins origins(*this);
  return {A::int32(m),
          A::int32(n),
          A::int32(below),
          A::int32(above),
          A::int32(origins.first),
          A::int64(origins.step),
          A::int32(origins.curve),
          A::int32(hermitian),
          A::int32(conjugated),
          A::int32(unit),
          A::buffer(0),
          A::offset(0)};
}

void require_flags(const Routine& routine, const Problem& problem, std::initializer_list<size_t> fields, int64_t most) {
  for (const size_t field : fields) {
    if (!within(problem[field], 0, most))
      throw Error("{} is {}, outside the range from 0 to {}", routine.fields()[field].name, problem[field], most);
  }
}

BandTiles::BandTiles(const Device& device, const BandShape& shape, const Band& band) : BandShape(shape) {
  if (!group_size_suits(device, group_size) || !power_of_two_up_to(lanes, group_size) ||
      !power_of_two_up_to(rows, 32) || !power_of_two_up_to(columns, 32) || std::max(height(), width()) > kMaxTileSide)
    return;
  down = std::min(ceil_div(band.m, height()), ceil_div(width() - 1 + band.below + band.above, height()) + 1);
  across = ceil_div(band.n, width());
  if (down * across > INT32_MAX) down = across = 0;
}

ProgramSource BandTiles::program(Precision precision, Source source, Settings macros) const {
  const Settings own = {{"GROUP_SIZE", group_size}, {"LANES", lanes}, {"VECTOR", rows}, {"STEPS", columns}};
  for (const auto& [name, value] : own.entries()) macros.set(name, value);
  return band_program(precision, {source}, std::move(macros));
}

std::vector<Choices<BandShape>> BandShape::choices(const Device& device, const Problem& /*problem*/) {
  using Values = std::vector<int64_t>;
  const bool is_single = usual_group_size(device) < 8;
  return {{&BandShape::group_size, group_sizes(device)},
          {&BandShape::lanes, is_single ? Values{1} : Values{16, 32, 64}},
          {&BandShape::rows, is_single ? Values{8, 16, 32} : Values{1, 2, 4, 8}},
          {&BandShape::columns, is_single ? Values{8, 16, 32} : Values{2, 4, 8, 16, 32}}};
}

BandShape BandShape::usual(const Device& device, Precision precision) {
  const int64_t items = usual_group_size(device);
  // A CPU's compiler is slow on many unrolled conversions.
  if (items == 1) return {.group_size = 1, .lanes = 1, .rows = precision == Precision::f32 ? 32 : 16, .columns = 16};
  const auto words = static_cast<int64_t>(element_bytes(sum_precision(precision)) / 4);
  return {.group_size = items,
          .lanes = std::min<int64_t>(items, 32),
          .rows = words == 1 ? 4 : 2,
          .columns = words == 4 ? 4 : 8};
}

ProgramSource band_program(Precision precision, std::initializer_list<Source> parts, Settings macros) {
  if (macros.find("VECTOR") == nullptr) macros.set("VECTOR", 1);
  ProgramSource program{{sources::common_types, sources::common_streaming, sources::common_band},
                        build_options(precision, macros)};
  program.parts.insert(program.parts.end(), parts);
  return program;
}

}  // namespace hone::kernels
