// Describes streaming.cl, for the kernels whose speed is that of the memory.
#pragma once

#include "core/family.hpp"
#include "kernels/common/typed_solver.hpp"

namespace hone::kernels {

/// The size of a work-group without tuning: 1 on a CPU, whose kernels are then plain loops.
int64_t usual_group_size(const Device& device);
/// Whether a group size is valid on the device, and meant for its kind.
bool group_size_suits(const Device& device, int64_t group_size);
/// Those worth a search.
std::vector<int64_t> group_sizes(const Device& device);

/// Each work-item takes `steps` vectors at a time.
struct StreamShape {
  int64_t group_size, steps;
};

/// How a configuration's work-items move elements.
struct Streaming {
  /// `places` is every offset and leading dimension or-ed together, as their common alignment is what counts.
  Streaming(const Device& device, Precision element, StreamShape shape, bool contiguous, int64_t places);

  Precision precision;
  int64_t group_size;
  /// Where vectors have to be short, there are more steps.
  int64_t vector = 1, steps;
  bool whole_vectors = false;
  bool valid;

  [[nodiscard]] int64_t tile() const { return group_size * steps * vector; }
  [[nodiscard]] ProgramSource program(Source source, Settings macros) const;
};

/// The parameters of a kernel over a vector. A group takes `passes` tiles.
struct VectorShape : StreamShape {
  int64_t passes;

  static constexpr int64_t kMaxPasses = 256;
  static constexpr std::array<Named<VectorShape>, 3> names() {
    return {{{"GROUP_SIZE", &VectorShape::group_size},
             {"STEPS", &VectorShape::steps},
             {"PASSES", &VectorShape::passes, Use::free}}};
  }

  static std::vector<Choices<VectorShape>> choices(const Device& device, const Problem& problem);
  static VectorShape usual(const Device& device, int64_t gpu_passes);
};

/// Those of a kernel over a matrix, with `lanes` work-items down each column.
struct PanelShape : StreamShape {
  int64_t lanes;

  static constexpr std::array<Named<PanelShape>, 3> names() {
    return {{{"GROUP_SIZE", &PanelShape::group_size}, {"LANES", &PanelShape::lanes}, {"STEPS", &PanelShape::steps}}};
  }

  static std::vector<Choices<PanelShape>> choices(const Device& device, const Problem& problem);
  static PanelShape usual(const Device& device);

  [[nodiscard]] int64_t across() const { return group_size / lanes; }
  /// The groups that cover a matrix, or 0 if the configuration cannot.
  [[nodiscard]] int64_t panels(const Streaming& streaming, int64_t m, int64_t n) const;
};

}  // namespace hone::kernels
