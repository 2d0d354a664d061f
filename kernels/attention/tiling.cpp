#include "kernels/attention/tiling.hpp"

#include <bit>

#include "core/traits.hpp"
#include "kernels/common/divisor.hpp"
#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::attention {
namespace {

constexpr int64_t kMostGroupsToFill = 32, kMostMergers = 64;
// A shorter slice costs more in the merge than it gains.
constexpr int64_t kLeastSliceKeys = 128;
// One work-item takes as long for these as a further launch does.
constexpr int64_t kMostSlicesMergedHere = 36;
constexpr int64_t kMostPartialBytes = int64_t{256} << 20U;

}  // namespace

bool has_short_factors(const Problem& p) {
  return element_bytes(p.precision) == 2 && (p[kTypeQ] == kSameType || p[kMath] == kHalf);
}

bool has_aligned_heads(const Problem& p) { return routine().are_aligned(p, {kQ, kK, kV, kOut}, kChunk); }

std::optional<Schedule> schedule_rows(const Device& device, const Problem& p, RowKernel kernel) {
  using A = Argument;
  if (!within(kernel.fill, 0, kMostGroupsToFill) || kernel.group_size > device.max_group_size || routine().is_empty(p))
    return std::nullopt;
  const int64_t rows = rows_of(p);
  const int64_t caches = p[kKvHeads] * p[kBatch];
  const int64_t tiles = ceil_div(rows, kernel.tile_rows) * caches;
  const int64_t slice_bytes = rows * caches * (p[kHeadSize] + kChunk) * 4;
  const int64_t wanted = std::min({kernel.fill * Traits(device).compute_units / tiles, p[kKeys] / kLeastSliceKeys,
                                   std::min(kMostPartialBytes, device.max_buffer_bytes) / slice_bytes});
  const int64_t keys = std::max<int64_t>(p[kKeys], 1);
  const int64_t slice_keys = round_up(ceil_div(keys, std::max<int64_t>(wanted, 1)), kernel.tile_keys);
  const int64_t slices = ceil_div(keys, slice_keys);

  const int64_t mergers = std::clamp<int64_t>(usual_group_size(device) / 2, 1, kMostMergers);
  for (const auto& [name, value] : {std::pair<std::string_view, int64_t>{"GROUP_SIZE", kernel.group_size},
                                    {"TILE_ROWS", kernel.tile_rows},
                                    {"HEAD_SIZE", p[kHeadSize]},
                                    {"CAUSAL", p[kCausal]},
                                    {"VECTOR", kChunk},
                                    {"ALIGNED", has_aligned_heads(p)},
                                    {"HANDOFF", device.has(kHandoff)},
                                    {"MERGERS", mergers}})
    kernel.macros.set(name, value);
  ProgramSource program = routine().program(p, p.precision, kernel.macros, {sources::common_slices});
  if (device.has(kHandoff)) program.parts.push_back(sources::common_handoff);
  program.parts.push_back(sources::attention_common);
  program.parts.insert(program.parts.end(), kernel.sources.begin(), kernel.sources.end());
  if (kernel.registers != 0) program.options += register_limit_option(kernel.registers);
  std::vector<A> arguments =
      routine().with_tensors(p, {A::int32x4({rows, p[kKeys], p[kKeys] - p[kQueries] + 1, slice_keys}),
                                 divisor_argument(p[kHeads] / p[kKvHeads]), divisor_argument(p[kKvHeads]),
                                 divisor_argument(slices), divisor_argument(caches), A::alpha(), A::scratch()});
  Schedule schedule{{{program, kernel.name, tiles * slices, kernel.group_size, arguments}},
                    slices > 1 ? slices * slice_bytes : 0};
  const int64_t passes = ceil_div(std::min(rows, kernel.tile_rows) * p[kHeadSize] / kChunk, kernel.group_size);
  const bool merges_here =
      slices > 1 && device.has(kHandoff) && tiles <= kCounters && passes * slices <= kMostSlicesMergedHere;
  std::vector<A>& own = schedule.launches[0].arguments;
  if (device.has(kHandoff)) own.insert(own.end(), {A::counters(), A::int32(merges_here ? slices : 0)});
  if (kernel.scratch_bytes_per_group > 0) {
    const int64_t offset = schedule.reserve_scratch(kernel.scratch_bytes_per_group * tiles * slices);
    own.push_back(A::int64(offset));
  }
  if (slices > 1) schedule.launches[0].detail = formatted("the keys are cut into {} slices", slices);
  if (slices == 1 || merges_here) return schedule;

  const int lane_bits =
      std::countr_zero(std::bit_floor(static_cast<uint64_t>(std::clamp<int64_t>(slices / 4, 1, mergers))));
  arguments.insert(arguments.begin(), {A::int32(lane_bits), divisor_argument(rows)});
  const int64_t items = (rows * caches * p[kHeadSize] / kChunk) << lane_bits;
  schedule.launches.push_back({program, "attention_merge", ceil_div(items, mergers), mergers, arguments});
  return schedule;
}

std::vector<int64_t> fill_values(const Device& device) { return up_to(device.is_cpu() ? 2 : 16, {1, 2, 4, 8, 16}); }

}  // namespace hone::kernels::attention
