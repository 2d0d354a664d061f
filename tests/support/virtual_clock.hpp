#pragma once

// Where FAULT_CLOCK names a file, the processes that share it get a steady_clock that only the driver's work advances.
// Budgets, timeouts and measurements then come out the same on a busy machine.
namespace hone::test {

/// Counts work that has just been done. From then on this process sees only its own work, as a device's timer would.
void spend(double seconds);

/// Blocks for so long. Meanwhile each look at the clock by another process advances it.
void block_for(double seconds);

}  // namespace hone::test
