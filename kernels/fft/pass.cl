// One pass over the data: each work-group reads a tile of lines, transforms them in registers and local
// memory, and writes them. The lines are counted by four nested levels, of which the first is tiled.
// With SPLIT, the first level (TILES_SLICES) or the second counts the axis's slices.

INLINE uint next_index(uint* rest, uint count) {
  const uint quotient = *rest < count ? 0 : *rest / count;
  const uint index = *rest - quotient * count;
  *rest = quotient;
  return index;
}

// The offsets come from the call, and the starts from the schedule.
kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void fft_pass(
    const global real* in, long in_offset, long in_start, long in_step, long in_gap, long in_gap1, long in_gap2,
    long in_gap3, global real* out, long out_offset, long out_start, long out_step, long out_gap, long out_gap1,
    long out_gap2, long out_gap3, uint count, uint count1, uint count2, uint length, uint done, uint root_bits,
    int in_sign, int out_sign, int is_last, real scale, const global number* UNALIASED twiddles,
    const global number* UNALIASED roots, const global number* UNALIASED chirp,
    const global number* UNALIASED spectrum) {
  local value tile[TILE_VALUES];
  uint rest = get_group_id(0);
  const uint lines = SKIPS_SLICES ? count / 2 + 1 : count;
  const uint first = next_index(&rest, (lines + TILE * LANES - 1) / (TILE * LANES)) * TILE * LANES;
  const uint index1 = next_index(&rest, count1);
  const uint index2 = next_index(&rest, count2);

  Pass pass;
  pass.in = in + in_offset + in_start + first * in_gap + index1 * in_gap1 + index2 * in_gap2 + rest * in_gap3;
  pass.out = out + out_offset + out_start + first * out_gap + index1 * out_gap1 + index2 * out_gap2 + rest * out_gap3;
  pass.in_step = in_step;
  pass.out_step = out_step;
  pass.in_gap = TILES_SLICES ? 0 : in_gap;
  pass.out_gap = TILES_SLICES ? 0 : out_gap;
  pass.lines = min(lines - first, (uint)(TILE * LANES));
  pass.length = length;
  pass.slice = TILES_SLICES ? first : index1;
  pass.slices = TILES_SLICES ? count : count1;
  pass.done = done;
  pass.in_sign = in_sign;
  pass.out_sign = out_sign;
  pass.scale = is_last ? scale : 1;
  pass.twiddles = twiddles;
  pass.roots = roots;
  pass.chirp = chirp;
  pass.spectrum = spectrum;
  pass.root_bits = root_bits;

  stage_in(&pass, tile);
  JOIN(stages_, LAST_STAGE)(&pass, tile);
#if STAGED_OUT && GROUP_SIZE > 1
  barrier(ALL_MEMORY);
#endif
  stage_out(&pass, tile + (GROUP_SIZE == 1 ? (LAST_STAGE + 1) % 2 * PITCH : 0));
}
