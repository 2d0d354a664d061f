// Split-K in one launch: whichever group finishes a tile's last slice adds up its slots, in the order of the slices.
// No group waits for another. With `slices_here` = 0, reduce.cl does it instead.

#if HANDOFF
#define HANDOFF_ARGUMENTS , global int *counters, const int slices_here
#define DECLARE_HANDOFF local int arrivals;
#define FINISH_SLICE(tile_m, tile_n)                                                                               \
  if (piece.slot >= 0 && slices_here > 0 && take_number(counters + piece.slot % split_tiles, &arrivals) == slices_here - 1) { \
    const int size = slot_size(m, n, tile_m, tile_n), tile = piece.slot % split_tiles;                             \
    counters[tile] = 0;                                                                                            \
    add_slots((const volatile global Quad*)(partial + tile * size), size / 4, split_tiles, slices_here,            \
              slot_pitch(m, tile_m), c + offset_c + piece.batch * stride_c + (long)piece.column * ldc + piece.row, \
              ldc, min(m - piece.row, tile_m), n - piece.column, epilogue);                                        \
  }

INLINE void add_slots(const volatile global Quad* slots, int quads, int split_tiles, int slices, int pitch,
                      global stored* first, int ldc, int rows, int columns, Epilogue epilogue) {
#pragma unroll 1
  for (int quad = get_local_id(0); quad < quads; quad += get_local_size(0)) {
    Quad sum = 0;
#pragma unroll 1
    for (int slice = 0; slice < slices; slice += 8) {
      Quad terms[8];
      UNROLL for (int i = 0; i < 8; ++i) terms[i] = slice + i < slices ? slots[(slice + i) * split_tiles * quads + quad] : (Quad)(0);
      UNROLL for (int i = 0; i < 8; ++i) sum += terms[i];
    }
    const int row = 4 * quad % pitch, column = 4 * quad / pitch;
    if (column < columns) store_quad(epilogue, first + (long)column * ldc + row, sum, rows - row);
  }
}
#else
#define HANDOFF_ARGUMENTS
#define DECLARE_HANDOFF
#define FINISH_SLICE(tile_m, tile_n)
#endif
