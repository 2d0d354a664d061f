#include "kernels/gemm/tiling.hpp"

#include <bit>
#include <numeric>

#include "core/traits.hpp"
#include "kernels/common/divisor.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/common/tensor_map.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

constexpr int64_t kMaxScratchBytes = int64_t{2} << 30U;
constexpr int64_t kHelperGroupSize = 256;
constexpr int64_t kItemsToFillComputeUnit = 256;

void append(std::vector<Argument>& arguments, const std::vector<Argument>& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

// Selects the types in operands.cl, and the epilogue. A copy has the kernel's own type.
std::string operand_options(const Product& p, Copies copies) {
  std::string options = p.c.options(p.precision);
  for (const size_t i : {0, 1}) {
    const Precision type = (i == 0 ? p.a : p.b).type;
    if (type == p.precision || copies[i]) continue;
    options += type == Precision::f32 ? formatted(" -DFLOAT_{}", "AB"[i])
                                      : formatted(" -DSHORT_{} -DSHORTS_{}", "AB"[i], upper(name(type)));
  }
  return options;
}

// The stages before and after share a program, as each one costs a compilation.
ProgramSource helper_program(const Product& p) {
  using namespace sources;
  return {{common_types, common_divisor, gemm_operands, gemm_tiles, common_activation, gemm_epilogue, gemm_reduce,
           gemm_align},
          build_options(p.precision) + operand_options(p, {})};
}

ProgramSource main_program(const Product& p, const TileKernel& kernel) {
  Settings macros = {{"A_ALONG_K", p.a.along_k},
                     {"B_ALONG_K", p.b.along_k},
                     {"CONJUGATE_A", p.a.conjugated},
                     {"CONJUGATE_B", p.b.conjugated},
                     {"NO_SHORTCUT", kNoShortcut},
                     {"LOWER_C", kLowerC},
                     {"UPPER_C", kUpperC},
                     {"LOWER_A", kLowerA},
                     {"UPPER_A", kUpperA},
                     {"LOWER_B", kLowerB},
                     {"UPPER_B", kUpperB},
                     {"A_VIEWED", p.a.viewed},
                     {"B_VIEWED", p.b.viewed}};
  for (const auto& [name, value] : kernel.macros.entries()) macros.set(name, value);
  if (p.view) {
    macros.set("VIEW_BYTES", kernel.view_bytes);
    for (const auto& [name, value] : p.view->macros.entries()) macros.set(name, value);
  }
  if (kernel.work.counters > 0) macros.set("HANDOFF", 1);
  using namespace sources;
  ProgramSource program{{common_types, common_divisor, gemm_operands, gemm_tiles, common_activation, gemm_epilogue},
                        build_options(p.precision, macros) + operand_options(p, kernel.copies)};
  if (kernel.registers != 0) program.options += register_limit_option(kernel.registers);
  std::vector<Source>& parts = program.parts;
  if (kernel.work.counters > 0) parts.push_back(common_handoff);
  parts.push_back(common_slices);
  parts.insert(parts.end(), kernel.support.begin(), kernel.support.end());
  parts.push_back(gemm_view);
  if (p.view) parts.insert(parts.end(), p.view->sources.begin(), p.view->sources.end());
  parts.push_back(gemm_common);
  parts.insert(parts.end(), kernel.sources.begin(), kernel.sources.end());
  return program;
}

// The ORDER_MEMBERS of tiles.cl.
std::vector<Argument> tile_order(const Product& p, const TileKernel& kernel) {
  const int64_t rows = ceil_div(p.m, kernel.work.m);
  const int64_t columns = ceil_div(p.n, kernel.work.n);
  // Where the running tiles span all columns anyway, a low band lets neighbours share more, and with a few columns they
  // keep in step best along one row.
  const int64_t height = std::min(rows, kernel.band.value_or(columns <= 6 ? 1 : columns <= 16 ? 4 : 8));
  return {divisor_argument(rows * columns), divisor_argument(height * columns), divisor_argument(height),
          divisor_argument((rows - 1) % height + 1)};
}

Launch reduction(const Device& device, const Product& p, const TileKernel& kernel, const Division& d) {
  using A = Argument;
  const TileWork& tile = kernel.work;
  const int64_t group_size = helper_group_size(device);
  const int64_t quads = slot_size(p, tile) / 4;
  // Teams share an element's slices while there are too few elements to occupy the device.
  int64_t width = group_size;
  while (!device.is_cpu() && width > 4 && d.slices >= 4 * group_size / width &&
         (quads <= width / 2 || quads * d.split_tiles < 2 * Traits(device).compute_units * width))
    width /= 2;
  std::vector<A> arguments = {A::int32(p.m), A::int32(p.n), A::alpha(), A::beta()};
  append(arguments, p.c.arguments());
  append(arguments, {A::scratch(), A::int32(d.whole_tiles), A::int32(d.split_tiles), A::int32(d.slices),
                     A::int32(tile.m), A::int32(tile.n), A::int32(width)});
  append(arguments, tile_order(p, kernel));
  Launch launch{helper_program(p), "gemm_reduce", ceil_div(quads, width) * d.split_tiles, group_size};
  launch.add_struct(arguments);
  return launch;
}

// Where a kernel finds A or B.
struct Place {
  Argument buffer, offset;
  int64_t ld, stride;

  [[nodiscard]] std::vector<Argument> arguments() const {
    return {buffer, offset, Argument::int32(ld), Argument::int64(stride)};
  }
};
using Places = std::array<Place, 2>;

Places add_preparation(Schedule& schedule, const Product& p) {
  using A = Argument;
  Places places{};
  std::array<int64_t, 2> targets{};
  for (const size_t i : {0, 1}) {
    const Factor& f = i == 0 ? p.a : p.b;
    places[i] = {A::buffer(f.operand), A::offset(f.operand), f.ld, f.stride};
    if (!p.preparation) continue;
    targets[i] = schedule.reserve_scratch(p.preparation->factor_bytes[i]);
    places[i].buffer = A::scratch();
    places[i].offset = A::int64(targets[i] / f.bytes());
  }
  if (p.preparation) schedule.launches.push_back(p.preparation->launch(targets));
  return places;
}

Places add_aligned_copies(Schedule& schedule, const Device& device, const Product& p, Copies copies, Places places) {
  using A = Argument;
  const int64_t bytes = p.stored_bytes();
  std::array<std::vector<A>, 2> arguments = {places[0].arguments(), places[1].arguments()};
  int64_t all_vectors = 0;
  for (const size_t i : {0, 1}) {
    const Factor& f = i == 0 ? p.a : p.b;
    const bool is_copied = p.k > 0 && copies[i];
    // Lines start on a cache line, unless the padding would be much of them.
    const int64_t ld =
        round_up(f.line_length, (f.line_length * bytes > 2 * kCacheLineBytes ? kCacheLineBytes : 16) / bytes);
    const int64_t vectors = is_copied ? ld * bytes / 16 * f.lines * (f.stride == 0 ? 1 : p.batch) : 0;
    const int64_t offset = is_copied ? schedule.reserve_scratch(16 * vectors) / bytes : 0;
    append(arguments[i],
           {A::int32(f.line_length), A::int32(f.lines), A::int32(vectors), A::int64(offset), A::int32(ld)});
    if (is_copied) places[i] = {A::scratch(), A::int64(offset), ld, f.stride == 0 ? 0 : ld * f.lines};
    all_vectors += vectors;
  }
  if (all_vectors == 0) return places;
  const int64_t group_size = helper_group_size(device);
  Launch launch{helper_program(p), "gemm_align", ceil_div(all_vectors, group_size), group_size};
  for (const std::vector<A>& copy : arguments) launch.add_struct(copy);
  launch.add({A::scratch()});
  schedule.launches.push_back(std::move(launch));
  schedule.estimated_cycles +=
      machine_of(device, p.precision).further_launch(3 * 16 * static_cast<double>(all_vectors));
  return places;
}

std::vector<Argument> tensor_maps(const Product& p, const TileWork& tile, const Places& places) {
  std::vector<Argument> maps = tensor_map({p.a.line_length, p.a.lines, places[0].ld, p.a.along_k ? tile.m : 64});
  append(maps, tensor_map({p.b.line_length, p.b.lines, places[1].ld, p.b.along_k ? tile.n : 64}));
  append(maps, tensor_map({std::min(tile.m, p.m), std::min(tile.n, p.n), p.c.ld, 16}));
  return maps;
}

// Waves of whole bands of tiles share more in the cache, so a few groups less are better where they take no more waves.
int64_t persistent_groups(const Division& d, const TileKernel::Persistence& persistence) {
  const int64_t most = persistence.most_groups / persistence.step * persistence.step;
  const int64_t in_bands = std::max(most - most % std::lcm(16, persistence.step), persistence.step);
  const bool suffice = d.split_tiles == 0 && ceil_div(d.whole_tiles, in_bands) == ceil_div(d.whole_tiles, most);
  return std::min(d.work_tiles(), suffice ? in_bands : most);
}

Launch main_launch(Schedule& schedule, const Product& p, const TileKernel& kernel, const Division& d,
                   const Places& places) {
  using A = Argument;
  Launch launch{main_program(p, kernel), kernel.name, d.work_tiles(), kernel.group_size, {}, kernel.detail};
  if (kernel.takes_tensor_maps) launch.add_struct(tensor_maps(p, kernel.work, places));
  if (p.view) launch.add(p.view->arguments);
  std::vector<A> arguments = {A::int32(p.m), A::int32(p.n), A::int32(p.k), A::alpha(), A::beta()};
  for (const Place& place : places) append(arguments, place.arguments());
  append(arguments, p.c.arguments());
  append(arguments, {A::scratch(), A::int32(d.whole_tiles), A::int32(d.split_tiles), A::int32(d.slice_k),
                     A::int32(p.shortcut), divisor_argument(std::max<int64_t>(d.split_tiles, 1))});
  append(arguments, tile_order(p, kernel));
  launch.add_struct(arguments);
  if (kernel.work.counters > 0) launch.add({A::counters(), A::int32(d.reduces_apart ? 0 : d.slices)});
  launch.add(kernel.arguments);
  if (kernel.persistence) {
    launch.groups = persistent_groups(d, *kernel.persistence);
    const int64_t bytes = kernel.persistence->scratch_bytes * launch.groups.count();
    if (bytes > 0) launch.add({A::int64(schedule.reserve_scratch(bytes))});
    launch.add({A::int32(d.work_tiles())});
  }
  if (d.split_tiles > 0) {
    launch.detail += formatted("{}k is cut into {} slices in {} of {} tiles", launch.detail.empty() ? "" : "; ",
                               d.slices, d.split_tiles, d.whole_tiles + d.split_tiles);
  }
  return launch;
}

}  // namespace

std::optional<Schedule> schedule_tiles(const Device& device, const Product& p, TileKernel kernel) {
  TileWork& tile = kernel.work;
  if (!within(kernel.fill, 0, kMaxFill) || kernel.group_size > device.max_group_size || p.batch == 0 ||
      !within(ceil_div(p.m, tile.m) * ceil_div(p.n, tile.n), 1, INT32_MAX / 8 / p.batch)) {
    return std::nullopt;
  }
  // No kernel narrows a factor itself.
  kernel.copies = {kernel.copies[0] || p.a.bytes() > p.stored_bytes(),
                   kernel.copies[1] || p.b.bytes() > p.stored_bytes()};
  if ((p.a.viewed && kernel.copies[0]) || (p.b.viewed && kernel.copies[1])) return std::nullopt;
  if (p.c.nesting && kernel.copies != Copies{}) return std::nullopt;
  if (!device.is_cpu() && !tile.least_fill) tile.least_fill = ceil_div(kItemsToFillComputeUnit, kernel.group_size);
  if (!device.has(kHandoff)) tile.counters = 0;
  const Division d = divide(device, p, tile, kernel.fill);
  // The slices' sums come first in the scratch memory.
  const int64_t slot = tile.own_slot_size && !d.reduces_apart ? *tile.own_slot_size : slot_size(p, tile);
  Schedule schedule{.scratch_bytes = d.split_tiles * d.slices * slot * p.sum_bytes(), .estimated_cycles = d.cycles};
  const Places places = add_aligned_copies(schedule, device, p, kernel.copies, add_preparation(schedule, p));
  if (schedule.scratch_bytes > std::min(kMaxScratchBytes, device.max_buffer_bytes)) return std::nullopt;
  schedule.launches.push_back(main_launch(schedule, p, kernel, d, places));
  if (d.reduces_apart) schedule.launches.push_back(reduction(device, p, kernel, d));

  const size_t launches = schedule.launches.size();
  const Machine machine = machine_of(device, p.precision);
  double& cycles = schedule.estimated_cycles;
  if (p.preparation) cycles = machine.call(launches - 1, cycles) + machine.further_launch(p.preparation->moved_bytes);
  cycles = machine.call(launches, cycles);
  return schedule;
}

Copies copies_for_vectors(const Product& p, int64_t a_width, int64_t b_width, bool widens) {
  return {!p.a.aligned(a_width) || (p.a.type != p.precision && !widens),
          !p.b.aligned(b_width) || (p.b.type != p.precision && !widens)};
}

std::optional<Schedule> quicker(const Product& p, std::optional<Schedule> in_place, std::optional<Schedule> copying) {
  const bool copies =
      in_place && copying && (p.shortcut == kEveryStage || copying->estimated_cycles < in_place->estimated_cycles);
  return std::move(copies ? copying : in_place);
}

int64_t helper_group_size(const Device& device) {
  return static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(std::min(kHelperGroupSize, device.max_group_size))));
}

std::vector<int64_t> fill_values(const Device& device, const Product& p) {
  // With many waves, the last one hardly counts.
  const double many_waves = static_cast<double>(Traits(device).compute_units) * 128 * 128 * (device.is_cpu() ? 2 : 64);
  // A winner also serves other sizes, so even here it is allowed to split.
  if (p.k < kMinSplitK || p.outputs() >= many_waves) return {1};
  if (device.is_cpu()) return {1, 2};
  return {1, 2, 4, 8};
}

bool tile_suits(const Device& device, const Product& p, int64_t tile_m, int64_t tile_n) {
  if (tile_m >= std::max<int64_t>(2 * p.m, 17) || tile_n >= std::max<int64_t>(2 * p.n, 17)) return false;
  const double work = p.outputs() * static_cast<double>(p.k) / static_cast<double>(Traits(device).compute_units);
  const int64_t side = work > 0x1p25 ? 64 : work > 0x1p21 ? 32 : work > 0x1p17 ? 16 : 1;
  return tile_m >= std::min(p.m / 4, side) && tile_n >= std::min(p.n / 4, side);
}

}  // namespace hone::kernels::gemm
