// One step of heat diffusion on a grid of nx by ny cells, whose edges keep their values.

#define AT(x, y) old[(size_t)(y)*nx + (x)]

float diffused(float centre, float west, float east, float north, float south) {
  return 0.6f * centre + 0.1f * (west + east + north + south);
}

// A work-item walks down ROWS rows, and keeps the three cells of its column in registers.
// The tuner defines GROUP_X, GROUP_Y, ROWS and UNROLL.
kernel void stencil(global float* restrict next, const global float* restrict old, int nx, int ny) {
  const int x = get_global_id(0), first = get_global_id(1) * ROWS;
  if (x >= nx || first >= ny) return;
  float north = AT(x, max(first - 1, 0)), centre = AT(x, first);
#pragma unroll UNROLL
  for (int y = first; y < first + ROWS; ++y) {
    if (y >= ny) break;
    const float south = AT(x, min(y + 1, ny - 1));
    const bool on_edge = x == 0 || y == 0 || x == nx - 1 || y == ny - 1;
    next[(size_t)y * nx + x] = on_edge ? centre : diffused(centre, AT(x - 1, y), AT(x + 1, y), north, south);
    north = centre;
    centre = south;
  }
}

// What every configuration is checked against.
kernel void plain_stencil(global float* next, const global float* old, int nx, int ny) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= nx) return;
  const bool on_edge = x == 0 || y == 0 || x == nx - 1 || y == ny - 1;
  next[(size_t)y * nx + x] =
      on_edge ? AT(x, y) : diffused(AT(x, y), AT(x - 1, y), AT(x + 1, y), AT(x, y - 1), AT(x, y + 1));
}
