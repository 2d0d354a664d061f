#include "kernels/gemm/tiling.hpp"

#include <bit>

#include "kernels/common/options.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::gemm {
namespace {

// A shorter slice costs more in the reduction than it gains.
constexpr int64_t kMinSliceK = 64;
// The second launch takes about as long as this many steps through k.
constexpr int64_t kMinSplitK = 512;
constexpr int64_t kMaxFill = 64;
constexpr int64_t kMaxScratchBytes = int64_t{256} << 20U;
constexpr int64_t kMaxAlignedCopyBytes = int64_t{2} << 30U;
constexpr int64_t kReduceGroupSize = 256;
constexpr int64_t kAlignGroupSize = 256;

int64_t sum_bytes(const Problem& p) { return static_cast<int64_t>(element_bytes(sum_precision(p.precision))); }

double outputs(const Problem& p) { return static_cast<double>(p[kM] * p[kN]) * static_cast<double>(p[kBatch]); }

int64_t wanted_slices(const Device& device, const Problem& p, int64_t fill, int64_t tiles) {
  if (p[kK] < kMinSplitK || device.local_bytes < kReduceGroupSize * sum_bytes(p)) return 1;
  const int64_t room = std::min(kMaxScratchBytes, device.max_buffer_bytes) / sum_bytes(p);
  const auto affordable = static_cast<int64_t>(static_cast<double>(room) / outputs(p));
  return std::max<int64_t>(1, std::min({fill * device.compute_units / tiles, p[kK] / kMinSliceK, affordable}));
}

Launch reduction(const Device& device, const Problem& p, int64_t slices) {
  using A = Argument;
  const auto group_size =
      static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(std::min(kReduceGroupSize, device.max_group_size))));
  // Teams share an element's slices while there are too few elements to occupy the device.
  int64_t width = group_size;
  while (!device.is_cpu() && width > 8 && slices >= 8 * group_size / width &&
         outputs(p) < static_cast<double>(4 * device.compute_units * width)) {
    width /= 2;
  }
  return {{{sources::common_types, sources::gemm_epilogue, sources::gemm_reduce}, build_options(p.precision)},
          "gemm_reduce",
          ceil_div(p[kM] * p[kN], width) * p[kBatch],
          group_size,
          {A::int32(p[kM]), A::int32(p[kN]), A::alpha(), A::beta(), A::buffer(2), A::offset(2), A::int32(p[kLdc]),
           A::int64(p[kStrideC]), A::scratch(), A::int32(slices), A::int32(width)}};
}

// The four arguments that describe A or B, after scheduling an aligned copy of it if the kernel needs one.
std::vector<Argument> factor_arguments(Schedule& schedule, const Problem& p, int64_t operand, int64_t run) {
  using A = Argument;
  const Factor f = operand == 0 ? factor_a(p) : factor_b(p);
  if (f.aligned(run)) return {A::buffer(operand), A::offset(operand), A::int32(f.ld), A::int64(f.stride)};

  const auto bytes = static_cast<int64_t>(element_bytes(p.precision));
  const int64_t ld = round_up(f.line_length, run);
  const int64_t matrices = f.stride == 0 ? 1 : p[kBatch];
  const int64_t runs = ld / run * f.lines * matrices;
  const int64_t offset = round_up(schedule.scratch_bytes, 256) / bytes;
  schedule.scratch_bytes = (offset + runs * run) * bytes;
  schedule.launches.push_back(
      {{{sources::common_types, sources::gemm_align}, build_options(p.precision, {{"RUN", run}})},
       "gemm_align",
       ceil_div(runs, kAlignGroupSize),
       kAlignGroupSize,
       {A::buffer(operand), A::offset(operand), A::int32(f.ld), A::int64(f.stride), A::int32(f.line_length),
        A::int32(f.lines), A::int32(runs), A::scratch(), A::int64(offset)}});
  return {A::scratch(), A::int64(offset), A::int32(ld), A::int64(f.stride == 0 ? 0 : ld * f.lines)};
}

}  // namespace

std::optional<Schedule> schedule_tiles(const Device& device, const Problem& p, const Config& config,
                                       TileKernel kernel) {
  using A = Argument;
  const int64_t per_matrix = ceil_div(p[kM], kernel.tile_m) * ceil_div(p[kN], kernel.tile_n);
  if (!within(config["FILL"], 0, kMaxFill) || kernel.group_size > device.max_group_size || p[kBatch] == 0 ||
      !within(per_matrix, 1, INT32_MAX / 8 / p[kBatch])) {
    return std::nullopt;
  }
  const int64_t tiles = per_matrix * p[kBatch];
  const int64_t k = std::max<int64_t>(p[kK], 1);
  const int64_t slice_k = round_up(ceil_div(k, wanted_slices(device, p, config["FILL"], tiles)), kernel.depth);
  const int64_t slices = ceil_div(k, slice_k);

  Schedule schedule;
  if (slices > 1) schedule.scratch_bytes = p[kM] * p[kN] * p[kBatch] * slices * sum_bytes(p);
  std::vector<A> arguments = {A::int32(p[kM]), A::int32(p[kN]), A::int32(p[kK]), A::alpha(), A::beta()};
  for (const int64_t operand : {0, 1}) {
    for (const A argument : factor_arguments(schedule, p, operand, kernel.required_run)) arguments.push_back(argument);
  }
  if (schedule.scratch_bytes > std::min(kMaxAlignedCopyBytes, device.max_buffer_bytes)) return std::nullopt;
  arguments.insert(arguments.end(), {A::buffer(2), A::offset(2), A::int32(p[kLdc]), A::int64(p[kStrideC]), A::scratch(),
                                     A::int32(slices), A::int32(slice_k), A::int32(p[kShortcut])});
  schedule.launches.push_back({std::move(kernel.program), kernel.name, tiles * slices, kernel.group_size,
                               std::move(arguments), slice_k / kernel.depth});
  if (slices > 1) schedule.launches.push_back(reduction(device, p, slices));
  return schedule;
}

Parameter fill_parameter(const Device& device, const Problem& p) {
  const double filling_outputs = static_cast<double>(device.compute_units) * 128 * 128 * (device.is_cpu() ? 2 : 4);
  if (p[kK] < kMinSplitK || outputs(p) >= filling_outputs) return {"FILL", {0}, false};
  if (device.is_cpu()) return {"FILL", {0, 1, 2}, false};
  return {"FILL", {0, 1, 2, 3, 4, 6, 8, 16}, false};
}

ProgramSource tile_program(const Problem& p, std::initializer_list<Source> parts, Settings macros) {
  const Factor a = factor_a(p);
  const Factor b = factor_b(p);
  const Settings shared = {{"A_ALONG_K", a.along_k},      {"B_ALONG_K", b.along_k},     {"CONJUGATE_A", a.conjugated},
                           {"CONJUGATE_B", b.conjugated}, {"NO_SHORTCUT", kNoShortcut}, {"LOWER_C", kLowerC},
                           {"UPPER_C", kUpperC},          {"LOWER_A", kLowerA},         {"UPPER_A", kUpperA},
                           {"LOWER_B", kLowerB},          {"UPPER_B", kUpperB}};
  for (const auto& [name, value] : shared.entries()) macros.set(name, value);
  ProgramSource program{{sources::common_types, sources::gemm_common, sources::gemm_epilogue},
                        build_options(p.precision, macros)};
  program.parts.insert(program.parts.end(), parts);
  return program;
}

bool fills_device(const Device& device, const Problem& p, int64_t tile_m, int64_t tile_n) {
  const auto tiles = static_cast<double>(ceil_div(p[kM], tile_m) * ceil_div(p[kN], tile_n));
  return tiles * static_cast<double>(p[kBatch] * ceil_div(p[kK], 1024)) >=
         0.9 * static_cast<double>(device.compute_units);
}

bool tile_suits(const Device& device, const Problem& p, int64_t tile_m, int64_t tile_n) {
  if (tile_m >= std::max<int64_t>(2 * p[kM], 17) || tile_n >= std::max<int64_t>(2 * p[kN], 17)) return false;
  const double work = outputs(p) * static_cast<double>(p[kK]) / static_cast<double>(device.compute_units);
  const int64_t side = work > 0x1p25 ? 64 : work > 0x1p21 ? 32 : work > 0x1p17 ? 16 : 1;
  return tile_m >= std::min(p[kM] / 4, side) && tile_n >= std::min(p[kN] / 4, side);
}

}  // namespace hone::kernels::gemm
