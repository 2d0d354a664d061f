// Split-K in one launch: whichever group finishes a tile's last slice adds up its slots, in the order of the slices.
// No group waits for another. With `slices_here` = 0, reduce.cl does it instead.

#if HANDOFF
#define FINISH_SLICE(tile_m, tile_n)                                                                                              \
  if (work.slot >= 0 && slices_here > 0 && take_number(counters + work.slot % call.split_tiles, &arrivals) == slices_here - 1) { \
    const int split = work.slot % call.split_tiles, size = slot_size(call.m, call.n, tile_m, tile_n);                             \
    const int pitch = slot_pitch(call.m, tile_m), quads = min(tile_n, call.n - work.column) * pitch / 4;                          \
    counters[split] = 0;                                                                                                          \
    add_slots((const volatile global Quad*)(partial + split * size), quads, call.split_tiles * size / 4, slices_here, pitch,      \
              min(call.m - work.row, tile_m), epilogue);                                                                          \
  }

// The loads that a work-item has under way at once.
#ifndef QUADS_AT_ONCE
#define QUADS_AT_ONCE 1
#define SLICES_AT_ONCE 8
#endif

INLINE void add_slots(const volatile global Quad* slots, int quads, int slice_step, int slices, int pitch, int rows, Epilogue epilogue) {
  const int helpers = get_local_size(0);
#pragma unroll 1
  for (int start = get_local_id(0); start < quads; start += QUADS_AT_ONCE * helpers) {
    Quad sums[QUADS_AT_ONCE];
    UNROLL for (int q = 0; q < QUADS_AT_ONCE; ++q) sums[q] = 0;
#pragma unroll 1
    for (int slice = 0; slice < slices; slice += SLICES_AT_ONCE) {
      Quad terms[SLICES_AT_ONCE * QUADS_AT_ONCE];
      UNROLL for (int i = 0; i < SLICES_AT_ONCE * QUADS_AT_ONCE; ++i) {
        const int own_slice = slice + i / QUADS_AT_ONCE, quad = start + i % QUADS_AT_ONCE * helpers;
        terms[i] = own_slice < slices && quad < quads ? slots[own_slice * slice_step + quad] : (Quad)(0);
      }
      UNROLL for (int i = 0; i < SLICES_AT_ONCE * QUADS_AT_ONCE; ++i) sums[i % QUADS_AT_ONCE] += terms[i];
    }
    UNROLL for (int q = 0; q < QUADS_AT_ONCE; ++q) {
      const int quad = start + q * helpers, row = 4 * quad % pitch, column = 4 * quad / pitch;
      if (quad < quads) store_quad_at_once(at(epilogue, row, column), sums[q], rows - row);
    }
  }
}
#else
#define FINISH_SLICE(tile_m, tile_n)
#endif
