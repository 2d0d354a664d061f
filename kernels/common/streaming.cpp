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

Parameter group_size_parameter(const Device& device) {
  if (usual_group_size(device) < 64) return {"GROUP_SIZE", {usual_group_size(device)}};
  return {"GROUP_SIZE", up_to(device.max_group_size, {64, 128, 256, 512, 1024})};
}

Streaming::Streaming(const Device& device, Precision element, const Config& config, bool contiguous, int64_t places)
    : precision(element),
      group_size(config["GROUP_SIZE"]),
      lanes(config["LANES"]),
      steps(config["STEPS"]),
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

int64_t Streaming::panels(int64_t m, int64_t n) const {
  if (!valid || !power_of_two_up_to(lanes, group_size)) return 0;
  const int64_t count = ceil_div(m, lanes * vector) * ceil_div(n, across() * steps);
  // Kernels count rows and columns in int, a whole panel past the edge.
  return count <= INT32_MAX && std::max(m, n) + tile() <= INT32_MAX ? count : 0;
}

ProgramSource Streaming::program(Source source, Settings macros) const {
  macros.set("GROUP_SIZE", group_size);
  macros.set("STEPS", steps);
  macros.set("VECTOR", vector);
  macros.set("WHOLE_VECTORS", whole_vectors);
  return {{sources::common_types, sources::common_streaming, source}, build_options(precision, macros)};
}

std::vector<Parameter> vector_parameters(const Device& device) {
  return {group_size_parameter(device),
          {"STEPS", {1, 2, 4}},
          {"PASSES", device.is_cpu() ? std::vector<int64_t>{16, 64, 256} : std::vector<int64_t>{1, 2, 4, 8, 16, 32},
           false}};
}

Config vector_guess(const Device& device, std::string_view kernel, int64_t gpu_passes) {
  return {std::string(kernel),
          {{"GROUP_SIZE", usual_group_size(device)}, {"STEPS", 2}, {"PASSES", device.is_cpu() ? 256 : gpu_passes}}};
}

std::vector<Parameter> panel_parameters(const Device& device) {
  if (usual_group_size(device) < 8) return {group_size_parameter(device), {"LANES", {1}}, {"STEPS", {1, 2, 4, 8}}};
  return {group_size_parameter(device), {"LANES", {4, 8, 16, 32, 64, 128, 256}}, {"STEPS", {1, 2, 4, 8}}};
}

Config panel_guess(const Device& device, std::string_view kernel) {
  const int64_t group_size = usual_group_size(device);
  return {std::string(kernel),
          {{"GROUP_SIZE", group_size}, {"LANES", std::min<int64_t>(group_size, 32)}, {"STEPS", 4}}};
}

}  // namespace hone::kernels
