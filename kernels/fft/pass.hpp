// Describes pass.cl and the files that it is built from.
#pragma once

#include "core/problem.hpp"
#include "core/schedule.hpp"
#include "core/settings.hpp"
#include "kernels/fft/factors.hpp"

namespace hone::kernels::fft {

/// How an axis lies in memory; access.cl has the same values.
enum class Form : uint8_t { complex, real, pairs, half };

/// Data in a buffer. All of it counts reals.
struct Place {
  Argument buffer, offset;
  int64_t start;
  /// Along x, y, z and the batch.
  Sizes strides;
  Form form = Form::complex;

  bool operator==(const Place&) const = default;
};

/// One of the nested loops that count a pass's lines.
struct Level {
  int64_t count = 1, in_gap = 0, out_gap = 0;
};

/// One trip of the data through the device's memory, whichever kernel makes it.
struct Pass {
  Place from, to;
  size_t axis;
  /// Of a line, and of the whole axis before and after Bluestein's padding.
  int64_t length, axis_length, padded_length;
  /// The product of the earlier passes' lengths.
  int64_t done = 1;
  /// The first is tiled.
  std::array<Level, 4> levels = {};
  bool tiles_slices = false;
  /// Whether the next line is nearer in memory than the line's next point.
  bool in_across = false, out_across = false;
  bool conjugates_in = false, conjugates_out = false, is_last = false;
  /// The steps of Bluestein's method: a chirp at each end, and a filter between its two transforms.
  bool chirps_in = false, filters = false, chirps_out = false;
  /// For a real transform done as a complex one of half its length: the step before a backward one, or after a forward
  /// one.
  bool tangles = false, untangles = false;
  /// Between the two passes of a long real transform, half of the data mirrors the other half and is left out: the
  /// upper slices for the pass on the complex side, and the upper points of each line for the pass on the real side.
  bool skips_slices = false, skips_points = false;

  [[nodiscard]] bool is_split() const { return length != padded_length; }
  /// Those of a line in local memory.
  [[nodiscard]] int64_t points() const { return length + (tangles || untangles ? 1 : 0); }
};

/// How a kernel shares out a pass.
struct Tiling {
  Factors radices;
  /// The work-items of a transform, the transforms of a work-group, and those of a work-item's vectors.
  int64_t items = 1, tile = 1, lanes = 1;
  int64_t group_size = 1;
  bool staged_in = false, staged_out = false;
  int64_t pad_period = 0, pitch = 0;
  /// The size of the local array, in points of all lanes.
  int64_t tile_values = 1;
};

inline constexpr size_t kMaxStages = 24;
inline Precision complex_of(Precision precision) {
  return precision == Precision::f64 ? Precision::c64 : Precision::c32;
}

struct Stage {
  size_t index;
  int64_t radix;
  /// The product of the earlier radices of its axis.
  int64_t before;
};

/// Adds a stage's butterfly, its macros, and the text that runs it.
void add_stage(ProgramSource& program, Settings& macros, const Stage& stage, Source text);

/// The twiddles of all stages of one axis, as a table of the schedule.
Argument twiddle_table(Schedule& schedule, Precision precision, const Factors& radices);

/// Adds the launch and its tables. False if the kernel cannot do it.
bool add_launch(Schedule& schedule, Precision precision, const Pass& pass, const Tiling& tiling);

}  // namespace hone::kernels::fft
