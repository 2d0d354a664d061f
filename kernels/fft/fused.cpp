#include "kernels/fft/fused.hpp"

#include "kernels/common/features.hpp"
#include "kernels/common/options.hpp"
#include "kernels/fft/family.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::fft {
namespace {

// What the work-items of the largest group can hold in registers.
constexpr int64_t kMostBytesPerItem = 128, kLargestFusedGroup = 1024;

struct FusedStage {
  int64_t axis, radix, before;
};

int64_t bytes_of_point(const Problem& p) { return 2 * static_cast<int64_t>(element_bytes(p.precision)); }
int64_t largest_fused_group(const Device& device) { return std::min(device.max_group_size, kLargestFusedGroup); }

int64_t most_points(const Device& device, const Problem& p) {
  return std::min(usable_local_bytes(device) * 16 / 17, kMostBytesPerItem * largest_fused_group(device)) /
         bytes_of_point(p);
}

// Along x, neighbouring butterflies are not neighbours in memory, so its stages avoid both ends where they can.
std::vector<FusedStage> fused_stages(std::span<const Factors> radices) {
  std::vector<FusedStage> stages;
  for (auto axis = std::ssize(radices); axis-- > 0;) {
    auto place = axis > 0 ? stages.end() : stages.begin() + (stages.size() > 1 ? 1 : 0);
    for (int64_t before = 1; const int64_t radix : radices[axis])
      place = stages.insert(place, {axis, radix, std::exchange(before, before * radix)}) + 1;
  }
  return stages;
}

}  // namespace

size_t fusable_passes(const Device& device, const Problem& p, std::span<const Pass> passes) {
  size_t count = 0;
  for (int64_t volume = 1; count < passes.size(); ++count) {
    const Pass& pass = passes[count];
    volume *= pass.length;
    if (p[kReal] != 0 || pass.axis != count || pass.length != pass.axis_length || pass.is_split() ||
        volume > most_points(device, p))
      break;
  }
  // With scratch memory, a batch may go in parts.
  const bool is_whole = std::ranges::count(passes, true, &Pass::is_last) == 1;
  return count >= 2 && is_whole && p[kNz] * p[kBatch] <= INT32_MAX ? count : 0;
}

bool add_fused_launch(Schedule& schedule, const Device& device, const Problem& p, std::span<const Pass> passes,
                      const FusedAims& aims) {
  std::vector<Factors> radices;
  int64_t volume = 1;
  for (const Pass& pass : passes) {
    radices.push_back(factorised(pass.length, aims.radix));
    volume *= pass.length;
  }
  const std::vector<FusedStage> stages = fused_stages(radices);
  const int64_t tile =
      std::max<int64_t>(1, std::min(aims.group_size * aims.item_points, most_points(device, p)) / volume);
  const int64_t group_size =
      std::min(round_up(ceil_div(tile * volume, aims.item_points), 32), largest_fused_group(device));
  if (stages.size() > kMaxStages || tile * volume * bytes_of_point(p) > 2 * kMostBytesPerItem * group_size)
    return false;

  Settings macros = {{"NX", p[kNx]},
                     {"NY", p[kNy]},
                     {"NZ", p[kNz]},
                     {"VOLUME", volume},
                     {"TILE", tile},
                     {"LANES", 1},
                     {"GROUP_SIZE", group_size},
                     {"LAST_STAGE", std::ssize(stages) - 1}};
  ProgramSource program{{sources::common_types, sources::fft_values, sources::fft_fused}, {}};
  for (size_t i = 0; i < stages.size(); ++i) {
    macros.set(formatted("AXIS_{}", i), stages[i].axis);
    add_stage(program, macros, {i, stages[i].radix, stages[i].before}, sources::fft_fused_stage);
  }
  program.options = build_options(complex_of(p.precision), macros);

  using A = Argument;
  std::vector<A> arguments;
  for (const Place* place : {&passes.front().from, &passes.back().to}) {
    arguments.insert(arguments.end(), {place->buffer, place->offset});
    for (const int64_t stride : place->strides) arguments.push_back(A::int64(stride));
  }
  const int64_t blocks = p[kNx] * p[kNy] * p[kNz] / volume * p[kBatch];
  arguments.insert(arguments.end(), {A::int32(blocks), A::int32(passes.front().conjugates_in ? -1 : 1),
                                     A::int32(passes.back().is_last ? 1 : 0), A::alpha()});
  for (size_t axis = 0; axis < kAxes; ++axis)
    arguments.push_back(twiddle_table(schedule, p.precision, radices[axis % radices.size()]));
  schedule.launches.push_back(
      {std::move(program), "fft_fused", ceil_div(blocks, tile), group_size, std::move(arguments),
       formatted("{} in {} stages", passes.size() == 2 ? "x and y" : "x, y and z", stages.size())});
  return true;
}

}  // namespace hone::kernels::fft
