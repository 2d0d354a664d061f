// What work costs. Kernels say what they do, and these numbers turn that into cycles.
#pragma once

#include <array>
#include "core/device.hpp"

namespace hone::kernels::gemm {

/// A compute unit's multiply-adds in a cycle are `peak` x sums / (sums + per_operand x operands + per_step), for the
/// sums that a work-item or warp holds and the operands that it reads for each k.
struct ArithmeticCost {
  double peak, per_operand = 0, per_step = 0;
};

/// One way for A and B to reach a compute unit.
struct LoadCost {
  /// From the cache, in a cycle.
  double bytes;
  /// The fewest cycles that a pass through the main loop takes.
  double pass_cycles = 300;
  /// The share of the arithmetic's pace that is left.
  double pace = 1;
  /// Of each tile.
  double start_cycles = 300;
  /// Until a panel arrives, for kernels that say how many they have under way.
  double latency_cycles = 0;
  /// A compute unit with fewer groups than it needs still takes this share of the time that it would with all of them.
  double underfilled_share = 0.6;
  /// How many times as long memory takes if a panel has only a part of a cache line from each line of the large factor.
  double piecemeal_slowdown = 1;
  /// Whether an engine of its own does it. That hardly disturbs the arithmetic, and is so quick that the limit is the
  /// cache's, which fewer groups share among themselves.
  bool is_detached = false;
};

constexpr int64_t kCacheLineBytes = 128, kRegistersOfUnit = 65536;

struct Machine {
  /// What a launch takes on the device, and on the host.
  double launch_cycles, enqueue_cycles;
  /// What passes before a call's first tile and after its last, besides that.
  double setup_cycles;
  /// What one compute unit moves in a cycle: to and from the cache, and the memory.
  double streamed_bytes, memory_bytes;
  /// Adding up slices within a launch: a fence and an atomic, then a round of loads for every so many bytes of slots.
  double handoff_cycles, round_cycles, round_bytes;
  /// In registers, what each slice takes instead of those rounds, besides loading it.
  double slice_cycles;
  /// What a producer takes to start a panel's copies through a view, and what each of its lines adds.
  double view_cycles, viewed_line_cycles;
  /// For each operand that is copied an element at a time: the share of the pace that it takes, and the cache traffic
  /// that it adds.
  double scalar_copy_pace, scalar_copy_bytes;

  ArithmeticCost fma_from_local, fma_from_global, fma_on_few_columns, decoding;
  /// By NVIDIA's instructions with ldmatrix, by any vendor's on plain loads, and by Hopper's.
  ArithmeticCost mma_16_bits, mma_64_bits, staged_16_bits, staged_wider, wgmma;
  /// With a left factor that is decoded on the way, which takes as long for any width.
  ArithmeticCost wgmma_decoding;
  /// For each lane of a CPU's vectors.
  ArithmeticCost packed_vectors, streamed_vectors, decoded_vectors;

  LoadCost async_transposing, through_registers, staged_panels, from_global, thin_vectors, thin_elements;
  /// Asynchronous copies disturb the slow f64 matrix instruction less than any other arithmetic.
  LoadCost async_chunks, async_elements, beside_64_bits, gathered_shorts;
  LoadCost tma, tma_beside_view, tma_for_each_tile, packing, streaming;
  double compute_units = 1;

  /// What a further launch costs that moves this many bytes.
  [[nodiscard]] double further_launch(double bytes) const {
    return launch_cycles + bytes / streamed_bytes / compute_units;
  }
  /// What a queued call costs: the device's time, or the host's for enqueuing it.
  [[nodiscard]] double call(size_t launches, double device_cycles) const;
};

/// The H100's numbers, each scaled by what was measured on the device, if anything was.
Machine machine_of(const Device& device, Precision precision);

/// What a kernel does for one tile of C.
struct TileWork {
  int64_t m, n;
  /// The k of one pass through its main loop.
  int64_t depth;
  ArithmeticCost Machine::*arithmetic;
  LoadCost Machine::*loads;
  /// The sums of one work-item or warp.
  int64_t item_m = 1, item_n = 1;
  /// The product's multiply-adds for each one of the machine's, as with vectors or where one takes several.
  double scale = 1;
  /// How many operands it copies an element at a time.
  int64_t scalar_copies = 0;
  /// How many times as long a line of A, and one of B, takes to load as an aligned one would.
  std::array<double, 2> overfetch = {1, 1};
  /// With fewer groups than this, a compute unit is partly idle. Empty to tell it from the size of a group.
  std::optional<int64_t> least_fill = {};
  /// The groups that a compute unit holds at once, and the panels that each is waiting for. They hide each other's
  /// waits.
  int64_t resident_groups = 1, panels_under_way = 1;
  /// Where only the compiler knows how many groups fit: those are the fewest, and this is the most.
  std::optional<int64_t> most_resident_groups = {};
  /// The lines that a producer copies through a view in each pass.
  int64_t viewed_lines = 0;
  /// The counters that a tile takes for the kernel to add up its own slices, as in last_slice.cl; 0 if it cannot.
  int64_t counters = 0;
  /// The sums in a slot then, if it has a layout of its own.
  std::optional<int64_t> own_slot_size = {};

  /// In a cycle of a busy compute unit.
  [[nodiscard]] double multiply_adds(const Machine& machine) const;
  [[nodiscard]] double loaded_bytes(const Machine& machine) const;
};

/// Of two things that go on at once. The shorter still counts a little, which also breaks ties.
double longer_of(double one, double other);

}  // namespace hone::kernels::gemm
