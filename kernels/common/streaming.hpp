// Describes streaming.cl, for the kernels whose speed is that of the memory.
#pragma once

#include "core/family.hpp"

namespace hone::kernels {

/// The size of a work-group without tuning: 1 on a CPU, whose kernels are then plain loops.
int64_t usual_group_size(const Device& device);
/// Whether a group size is valid on the device, and meant for its kind.
bool group_size_suits(const Device& device, int64_t group_size);
Parameter group_size_parameter(const Device& device);

/// How a configuration's work-items move elements.
struct Streaming {
  /// `places` is every offset and leading dimension or-ed together, as their common alignment is what counts.
  Streaming(const Device& device, Precision element, const Config& config, bool contiguous, int64_t places);

  Precision precision;
  int64_t group_size, lanes;
  /// Where vectors have to be short, there are more steps.
  int64_t vector = 1, steps;
  bool whole_vectors = false;
  bool valid;

  [[nodiscard]] int64_t tile() const { return group_size * steps * vector; }
  [[nodiscard]] int64_t across() const { return group_size / lanes; }
  /// The groups that cover a matrix, or 0 if the configuration cannot.
  [[nodiscard]] int64_t panels(int64_t m, int64_t n) const;
  [[nodiscard]] ProgramSource program(Source source, Settings macros) const;
};

/// The search space and the guess of a kernel over a vector. A group takes PASSES tiles.
std::vector<Parameter> vector_parameters(const Device& device);
Config vector_guess(const Device& device, std::string_view kernel, int64_t gpu_passes);
inline constexpr int64_t kMaxPasses = 256;

/// Those of a kernel over a matrix.
std::vector<Parameter> panel_parameters(const Device& device);
Config panel_guess(const Device& device, std::string_view kernel);

}  // namespace hone::kernels
