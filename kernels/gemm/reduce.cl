// The second stage of split-K: adds the slices' partial sums in a fixed order, so that the result is the same on
// every run, and applies the epilogue.
//
// A work-item takes four consecutive rows, and a work-group `width` such quads of one tile. Its work-items form teams
// of that width, which each add every teams-th slice; the first team then adds the teams' totals.

#define MAX_GROUP_SIZE 256

typedef struct {
  int m, n;
  number alpha, beta;
  C_MEMBERS
  int whole_tiles, split_tiles, slices, tile_m, tile_n, width;
  ORDER_MEMBERS
} Reduction;

kernel void gemm_reduce(C_ARGUMENTS, const global Quad* restrict partial, const Reduction call) {
  local Quad totals[MAX_GROUP_SIZE];
  const uint id = get_local_id(0), teams = (uint)get_local_size(0) / call.width, team = id / call.width;
  const uint quads = slot_size(call.m, call.n, call.tile_m, call.tile_n) / 4, groups_per_tile = (quads + call.width - 1) / call.width;
  const uint tile = (uint)get_group_id(0) / groups_per_tile;
  const uint quad = ((uint)get_group_id(0) - tile * groups_per_tile) * call.width + id - team * call.width;

  Quad sum = 0;
  if (quad < quads) {
    partial += tile * quads + quad;
#pragma unroll 4
    for (uint slice = team; slice < call.slices; slice += teams) sum += partial[slice * call.split_tiles * quads];
  }
  totals[id] = sum;
  const Corner corner = CORNER_OF(call.whole_tiles + tile, call.tile_m, call.tile_n);
  const uint pitch = slot_pitch(call.m, call.tile_m), row = 4 * quad % pitch, column = 4 * quad / pitch;
  const int rows = min(call.m - corner.row, call.tile_m) - (int)row;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (team == 0 && quad < quads && column < call.n - corner.column) {
    for (uint other = 1; other < teams; ++other) sum += totals[other * call.width + id];
    DECLARE_EPILOGUE(corner)
    store_quad_at_once(at(epilogue, row, column), sum, rows);
  }
}
