#include "kernels/gemm/tiling.hpp"

#include <bit>

#include "core/traits.hpp"
#include "kernels/common/divisor.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

constexpr int64_t kMaxFill = 64;
constexpr int64_t kMaxScratchBytes = int64_t{2} << 30U;
constexpr int64_t kHelperGroupSize = 256;
constexpr int64_t kItemsToFillCore = 256;
constexpr int64_t kCacheLineBytes = 128;

double outputs(const Problem& p) { return static_cast<double>(p[kM] * p[kN]) * static_cast<double>(p[kBatch]); }

// Selects the types in operands.cl, and the epilogue. A copy has the kernel's own type.
std::string operand_options(const Problem& p, Copies copies) {
  std::string options = epilogue_options(Bias{p[kBias]}, Activation{p[kActivation]});
  for (const Index type : {kTypeA, kTypeB}) {
    if (p[type] != 0 && !copies.at(type - kTypeA))
      options +=
          concat(type == kTypeA ? " -DSHORT_A" : " -DSHORT_B", " -DSHORTS_", upper(name(operand_precision(p, type))));
  }
  return concat(options, p[kTypeC] != 0 ? " -DFLOAT_C" : "", p[kImageStride] != 0 ? " -DFOLDED" : "");
}

// The stages before and after share a program, as each one costs a compilation.
ProgramSource helper_program(const Problem& p) {
  using namespace sources;
  return {{common_types, common_divisor, gemm_operands, gemm_tiles, gemm_epilogue, gemm_reduce, gemm_align},
          build_options(p.precision) + operand_options(p, {})};
}

Launch reduction(const Device& device, const Problem& p, const TileShape& tile, const Division& d) {
  using A = Argument;
  const int64_t group_size = helper_group_size(device);
  const int64_t quads = slot_size(p, tile) / 4;
  // Teams share an element's slices while there are too few elements to occupy the device.
  int64_t width = group_size;
  while (!device.is_cpu() && width > 4 && d.slices >= 4 * group_size / width &&
         (quads <= width / 2 || quads * d.split_tiles < 2 * Traits(device).cores * width))
    width /= 2;
  std::vector<A> arguments = {A::int32(p[kM]), A::int32(p[kN]), A::alpha(), A::beta()};
  std::ranges::copy(result_arguments(p), std::back_inserter(arguments));
  arguments.insert(arguments.end(), {A::scratch(), A::int32(d.whole_tiles), A::int32(d.split_tiles), A::int32(d.slices),
                                     A::int32(tile.m), A::int32(tile.n), A::int32(width)});
  return {helper_program(p), "gemm_reduce", ceil_div(quads, width) * d.split_tiles, group_size, std::move(arguments)};
}

// The arguments that describe A and B, after scheduling the aligned copies that the kernel needs.
std::vector<Argument> factor_arguments(Schedule& schedule, const Device& device, const Problem& p,
                                       const TileKernel& kernel) {
  using A = Argument;
  const auto bytes = static_cast<int64_t>(element_bytes(p.precision));
  std::vector<A> arguments;
  std::vector<A> copying;
  int64_t all_runs = 0;
  for (const int64_t operand : {0, 1}) {
    const Factor f = operand == 0 ? factor_a(p) : factor_b(p);
    const std::array in_place = {A::buffer(operand), A::offset(operand), A::int32(f.ld), A::int64(f.stride)};
    const bool is_copied = p[kK] > 0 && kernel.copies.at(operand);
    // Lines start on a cache line, unless the padding would be much of them.
    const int64_t ld =
        round_up(f.line_length, (f.line_length * bytes > 2 * kCacheLineBytes ? kCacheLineBytes : 16) / bytes);
    const int64_t runs = is_copied ? ld * bytes / 16 * f.lines * (f.stride == 0 ? 1 : p[kBatch]) : 0;
    const int64_t offset = is_copied ? schedule.reserve_scratch(16 * runs) / bytes : 0;
    const std::array copied = {A::scratch(), A::int64(offset), A::int32(ld),
                               A::int64(f.stride == 0 ? 0 : ld * f.lines)};
    std::ranges::copy(is_copied ? copied : in_place, std::back_inserter(arguments));
    std::ranges::copy(in_place, std::back_inserter(copying));
    copying.insert(copying.end(),
                   {A::int32(f.line_length), A::int32(f.lines), A::int32(runs), A::int64(offset), A::int32(ld)});
    all_runs += runs;
  }
  if (all_runs == 0) return arguments;
  copying.push_back(A::scratch());
  const int64_t group_size = helper_group_size(device);
  schedule.launches.push_back(
      {helper_program(p), "gemm_align", ceil_div(all_runs, group_size), group_size, std::move(copying)});
  schedule.estimated_cycles += launch_cycles(device, 3 * 16 * static_cast<double>(all_runs));
  return arguments;
}

}  // namespace

std::optional<Schedule> schedule_tiles(const Device& device, const Problem& p, const Config& config,
                                       TileKernel kernel) {
  using A = Argument;
  TileShape& tile = kernel.tile;
  if (!within(config["FILL"], 0, kMaxFill) || kernel.group_size > device.max_group_size || p[kBatch] == 0 ||
      !within(ceil_div(p[kM], tile.m) * ceil_div(p[kN], tile.n), 1, INT32_MAX / 8 / p[kBatch])) {
    return std::nullopt;
  }
  if (p[kGathered] != kNeither && kernel.copies.at(p[kGathered] - kGatheredA)) return std::nullopt;
  kernel.program.options += operand_options(p, kernel.copies);
  if (!device.is_cpu() && !tile.least_fill) tile.least_fill = ceil_div(kItemsToFillCore, kernel.group_size);
  tile.hands_off = std::ranges::count(kernel.program.parts, sources::gemm_last_slice) > 0 && device.has(kHandoff);
  const Division d = divide(device, p, tile, kernel.may_split_k ? config["FILL"] : 0);
  const auto sum_bytes = static_cast<int64_t>(element_bytes(sum_precision(p.precision)));
  Schedule schedule{.scratch_bytes = d.split_tiles * d.slices * slot_size(p, tile) * sum_bytes,
                    .estimated_cycles = d.cycles};

  std::vector<A> arguments = {A::int32(p[kM]), A::int32(p[kN]), A::int32(p[kK]), A::alpha(), A::beta()};
  std::ranges::copy(factor_arguments(schedule, device, p, kernel), std::back_inserter(arguments));
  if (schedule.scratch_bytes > std::min(kMaxScratchBytes, device.max_buffer_bytes)) return std::nullopt;
  std::ranges::copy(result_arguments(p), std::back_inserter(arguments));
  arguments.insert(arguments.end(), {A::scratch(), A::int32(d.whole_tiles), A::int32(d.split_tiles),
                                     A::int32(d.slice_k), A::int32(p[kShortcut])});
  if (tile.hands_off) {
    kernel.program.parts.insert(kernel.program.parts.begin() + 1, sources::common_handoff);
    kernel.program.options += " -DHANDOFF";
    arguments.insert(arguments.end(), {A::counters(), A::int32(d.reduces_apart ? 0 : d.slices)});
  }
  std::string detail = d.split_tiles == 0 ? ""
                                          : concat("k is cut into ", d.slices, " slices in ", d.split_tiles, " of ",
                                                   d.whole_tiles + d.split_tiles, " tiles");
  schedule.launches.push_back(
      {std::move(kernel.program), kernel.name, d.pieces(), kernel.group_size, std::move(arguments), std::move(detail)});
  if (d.reduces_apart) schedule.launches.push_back(reduction(device, p, tile, d));
  schedule.estimated_cycles = call_cycles(device, schedule.launches.size(), schedule.estimated_cycles);
  return schedule;
}

std::vector<Argument> result_arguments(const Problem& p) {
  using A = Argument;
  std::vector arguments = {A::buffer(2), A::offset(2), A::int32(p[kLdc]), A::int64(p[kStrideC])};
  if (p[kBias] != kNoBias) arguments.insert(arguments.end(), {A::buffer(3), A::offset(3), A::int64(p[kStrideBias])});
  if (p[kImageStride] != 0)
    arguments.insert(arguments.end(), {divisor_argument(p[kLdc]), A::int64(p[kImageStride] - p[kLdc])});
  return arguments;
}

Copies copies_for_runs(const Problem& p, int64_t a_run, int64_t b_run, bool widens) {
  return {!factor_a(p).aligned(a_run) || (p[kTypeA] != 0 && !widens),
          !factor_b(p).aligned(b_run) || (p[kTypeB] != 0 && !widens)};
}

std::optional<Schedule> quicker(const Problem& p, std::optional<Schedule> in_place, std::optional<Schedule> copying) {
  const bool copies =
      in_place && copying && (p[kShortcut] == kEveryStage || copying->estimated_cycles < in_place->estimated_cycles);
  return std::move(copies ? copying : in_place);
}

int64_t helper_group_size(const Device& device) {
  return static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(std::min(kHelperGroupSize, device.max_group_size))));
}

bool add_first_stage(Schedule& schedule, const Device& device, Launch stage, double bytes) {
  schedule.launches.insert(schedule.launches.begin(), std::move(stage));
  schedule.estimated_cycles =
      call_cycles(device, schedule.launches.size(), schedule.estimated_cycles + launch_cycles(device, bytes));
  return schedule.scratch_bytes <= std::min(kMaxScratchBytes, device.max_buffer_bytes);
}

Launch& main_launch(Schedule& schedule) {
  return schedule.launches[schedule.launches.front().kernel == "gemm_align" ? 1 : 0];
}

Parameter fill_parameter(const Device& device, const Problem& p) {
  // With many waves, the last one hardly counts.
  const double many_waves = static_cast<double>(Traits(device).cores) * 128 * 128 * (device.is_cpu() ? 2 : 64);
  // A winner also serves other sizes, so even here it is allowed to split.
  if (p[kK] < kMinSplitK || outputs(p) >= many_waves) return {"FILL", {1}, false};
  if (device.is_cpu()) return {"FILL", {1, 2}, false};
  return {"FILL", {1, 2, 4, 8}, false};
}

ProgramSource tile_program(const Problem& p, std::initializer_list<Source> parts, Settings macros) {
  const Factor a = factor_a(p);
  const Factor b = factor_b(p);
  const Settings shared = {{"A_ALONG_K", a.along_k},      {"B_ALONG_K", b.along_k},     {"CONJUGATE_A", a.conjugated},
                           {"CONJUGATE_B", b.conjugated}, {"NO_SHORTCUT", kNoShortcut}, {"LOWER_C", kLowerC},
                           {"UPPER_C", kUpperC},          {"LOWER_A", kLowerA},         {"UPPER_A", kUpperA},
                           {"LOWER_B", kLowerB},          {"UPPER_B", kUpperB},         {"A_GATHERED", a.gathered},
                           {"B_GATHERED", b.gathered}};
  for (const auto& [name, value] : shared.entries()) macros.set(name, value);
  using namespace sources;
  ProgramSource program{
      {common_types, common_divisor, gemm_operands, gemm_tiles, gemm_epilogue, gemm_gather, gemm_common},
      build_options(p.precision, macros)};
  program.parts.insert(program.parts.end(), parts);
  return program;
}

bool tile_suits(const Device& device, const Problem& p, int64_t tile_m, int64_t tile_n) {
  if (tile_m >= std::max<int64_t>(2 * p[kM], 17) || tile_n >= std::max<int64_t>(2 * p[kN], 17)) return false;
  const double work = outputs(p) * static_cast<double>(p[kK]) / static_cast<double>(Traits(device).cores);
  const int64_t side = work > 0x1p25 ? 64 : work > 0x1p21 ? 32 : work > 0x1p17 ? 16 : 1;
  return tile_m >= std::min(p[kM] / 4, side) && tile_n >= std::min(p[kN] / 4, side);
}

}  // namespace hone::kernels::gemm
