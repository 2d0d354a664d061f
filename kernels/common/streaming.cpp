#include "kernels/common/streaming.hpp"

#include <bit>

#include "kernels/common/options.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels {
namespace {

constexpr int64_t kMaxSteps = 16;
// No kernel here needs more local memory than this for each work-item of the usual group.
constexpr int64_t kLocalBytesPerItem = 48;

}  // namespace

int64_t usual_group_size(const Device& device) {
  const int64_t most = std::min({int64_t{256}, device.max_group_size, device.local_bytes / kLocalBytesPerItem});
  return device.is_cpu() || most < 1 ? 1 : static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(most)));
}

bool group_size_suits(const Device& device, int64_t group_size) {
  return power_of_two_up_to(group_size, std::min<int64_t>(device.max_group_size, 1024)) &&
         (group_size == 1) == (usual_group_size(device) == 1);
}

std::vector<int64_t> group_sizes(const Device& device) {
  if (usual_group_size(device) < 64) return {usual_group_size(device)};
  return up_to(device.max_group_size, {64, 128, 256, 512, 1024});
}

Streaming::Streaming(const Device& device, Precision element, StreamShape shape, bool contiguous, int64_t places)
    : precision(element),
      group_size(shape.group_size),
      steps(shape.steps),
      valid(group_size_suits(device, group_size) && power_of_two_up_to(steps, kMaxSteps)) {
  const auto widest = static_cast<int64_t>(16 / element_bytes(precision));
  if (device.is_cpu()) {
    // Each conversion of a 16-bit number is several instructions, and many unrolled ones take the compiler 20 s.
    const bool converts = element_bytes(precision) == 2;
    vector = !contiguous ? 1 : converts ? 16 : std::min<int64_t>(8 * widest, 32);
    if (converts && valid) steps = 1;
  } else if (contiguous && places % widest == 0) {
    vector = widest;
    whole_vectors = vector > 1;
  } else if (valid) {
    steps = std::min(steps * widest, kMaxSteps);
  }
}

ProgramSource Streaming::program(Source source, Settings macros) const {
  macros.set("GROUP_SIZE", group_size);
  macros.set("STEPS", steps);
  macros.set("VECTOR", vector);
  macros.set("WHOLE_VECTORS", whole_vectors);
  return {{sources::common_types, sources::common_streaming, source}, build_options(precision, macros)};
}

std::vector<Choices<VectorShape>> VectorShape::choices(const Device& device, const Problem& /*problem*/) {
  using Values = std::vector<int64_t>;
  return {{&VectorShape::group_size, group_sizes(device)},
          {&VectorShape::steps, {1, 2, 4}},
          {&VectorShape::passes, device.is_cpu() ? Values{16, 64, 256} : Values{1, 2, 4, 8, 16, 32}}};
}

VectorShape VectorShape::usual(const Device& device, int64_t gpu_passes) {
  return {{.group_size = usual_group_size(device), .steps = 2}, device.is_cpu() ? kMaxPasses : gpu_passes};
}

std::vector<Choices<PanelShape>> PanelShape::choices(const Device& device, const Problem& /*problem*/) {
  using Values = std::vector<int64_t>;
  return {{&PanelShape::group_size, group_sizes(device)},
          {&PanelShape::lanes, usual_group_size(device) < 8 ? Values{1} : Values{4, 8, 16, 32, 64, 128, 256}},
          {&PanelShape::steps, {1, 2, 4, 8}}};
}

PanelShape PanelShape::usual(const Device& device) {
  return {{.group_size = usual_group_size(device), .steps = 4}, std::min<int64_t>(usual_group_size(device), 32)};
}

int64_t PanelShape::panels(const Streaming& streaming, int64_t m, int64_t n) const {
  if (!streaming.valid || !power_of_two_up_to(lanes, group_size)) return 0;
  const int64_t count = ceil_div(m, lanes * streaming.vector) * ceil_div(n, across() * streaming.steps);
  // Kernels count rows and columns in int, a whole panel past the edge.
  return count <= INT32_MAX && std::max(m, n) + streaming.tile() <= INT32_MAX ? count : 0;
}

}  // namespace hone::kernels
