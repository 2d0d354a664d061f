// The second stage of split-K: adds the slices' partial sums in a fixed order, so that the result is the same on
// every run, and applies the epilogue.
//
// A work-item takes four consecutive rows, and a work-group `width` such quads of one tile. Its work-items form teams
// of that width, which each add every teams-th slice; the first team then adds the teams' totals.

#define MAX_GROUP_SIZE 256

kernel void gemm_reduce(const int m, const int n, const number alpha, const number beta, C_ARGUMENTS,
                        const global Quad* restrict partial,
                        const int whole_tiles, const int split_tiles, const int slices, const int tile_m,
                        const int tile_n, const int width) {
  local Quad totals[MAX_GROUP_SIZE];
  const uint id = get_local_id(0), teams = (uint)get_local_size(0) / width, team = id / width;
  const uint quads = slot_size(m, n, tile_m, tile_n) / 4, groups_per_tile = (quads + width - 1) / width;
  const uint tile = (uint)get_group_id(0) / groups_per_tile;
  const uint quad = ((uint)get_group_id(0) - tile * groups_per_tile) * width + id - team * width;

  Quad sum = 0;
  if (quad < quads) {
    partial += tile * quads + quad;
#pragma unroll 4
    for (uint slice = team; slice < slices; slice += teams) sum += partial[slice * split_tiles * quads];
  }
  totals[id] = sum;
  const Corner corner = corner_of(whole_tiles + tile, m, n, tile_m, tile_n);
  const uint pitch = slot_pitch(m, tile_m), row = 4 * quad % pitch, column = 4 * quad / pitch;
  const int rows = min(m - corner.row, tile_m) - (int)row;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (team == 0 && quad < quads && column < n - corner.column) {
    for (uint other = 1; other < teams; ++other) sum += totals[other * width + id];
    DECLARE_EPILOGUE(corner)
    store_quad_at_once(at(epilogue, row, column), sum, rows);
  }
}
