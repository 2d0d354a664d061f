// Copies the images and the weights so that their channels come last, with each group's padded by zeros to a multiple
// of 16 bytes. The weights count as images of one group, and the first `groups_a` work-groups take the images.
// With JOINS_PIXELS, a pixel of a copy has the channels of all pixels under one row of the filter.
//
// A work-group moves `team` vectors of each of its pixels. Neighbours read neighbouring pixels, and pass them through
// local memory to write neighbouring vectors.

#define VECTOR (16 / STORED_BYTES)
typedef struct {
  long offset;
  uint4 pitches;  // of an image, a row, a column and a channel
  uint4 across;   // the width, the column of the first tap, and the steps between windows and between taps
  Divisor by_width, by_height;  // of the copy
  int pixels, vectors;  // of all images, and of one pixel
  long target;
} Copy;
#define OWN(member) (is_a ? of_a.member : of_b.member)

typedef struct {
  int groups_a, length, team;  // the length is that of a group's part of a pixel, without the padding
  Divisor by_channels, by_group;
  // No window has a pixel of the images whose row or column leaves a remainder by these.
  Divisor by_row_step, by_column_step;
} Repacking;

INLINE bool is_multiple(uint value, Divisor divisor) { return take_digit(&value, divisor) == 0; }

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void conv_repack(
    const global stored* restrict a, const Copy of_a, const global stored* restrict b, const Copy of_b,
    global stored* restrict scratch, const Repacking call) {
  local stored tile[2 * GROUP_SIZE * VECTOR] __attribute__((aligned(16)));
  local int is_used[GROUP_SIZE];
  const bool is_a = get_group_id(0) < call.groups_a;
  const uint id = get_local_id(0), team = call.team, group = get_group_id(0) - (is_a ? 0 : call.groups_a);
  const uint tile_pixels = GROUP_SIZE / team, teams = (OWN(vectors) + team - 1) / team;
  const uint first_pixel = group / teams * tile_pixels, first_vector = group % teams * team;

  uint image = first_pixel + id % tile_pixels, of_group = first_vector + id / tile_pixels;
  const bool exists = image < OWN(pixels) && of_group < OWN(vectors);
  const uint column = take_digit(&image, OWN(by_width)), row = take_digit(&image, OWN(by_height));
  const uint first = take_digit(&of_group, call.by_group) * VECTOR;
  const bool is_read = exists && (!is_a || (is_multiple(row, call.by_row_step) && is_multiple(column, call.by_column_step)));
  const uint4 pitches = OWN(pitches), across = OWN(across);
  const global stored* source =
      (is_a ? a : b) + OWN(offset) + (long)image * pitches.x + (row * pitches.y + of_group * call.by_channels.x * pitches.w);
  union {
    elements16 whole;
    stored part[VECTOR];
  } vector;
#if JOINS_PIXELS
  UNROLL for (int e = 0; e < VECTOR; ++e) {
    uint tap = first + e;
    // A column in the padding on the left wraps around.
    const uint channel = take_digit(&tap, call.by_channels), x = across.y + column * across.z + tap * across.w;
    vector.part[e] = is_read && first + e < call.length && x < across.x ? source[x * pitches.z + channel * pitches.w] : 0;
  }
#else
  source += column * pitches.z + first * pitches.w;
  UNROLL for (int e = 0; e < VECTOR; ++e) vector.part[e] = is_read && first + e < call.length ? source[e * pitches.w] : 0;
#endif
  // The padding moves each pixel to other banks.
  local stored* place = tile + (id % tile_pixels * (team + 1) + id / tile_pixels) * VECTOR;
#if OCLGRIND
  UNROLL for (int e = 0; e < VECTOR; ++e) place[e] = vector.part[e];
#else
  *(local elements16*)place = vector.whole;
#endif
  if (id < tile_pixels) is_used[id] = is_read;
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint own_pixel = id / team, own_vector = id % team;
  global stored* target = scratch + OWN(target) + ((first_pixel + own_pixel) * OWN(vectors) + first_vector + own_vector) * VECTOR;
  if (is_used[own_pixel] && first_vector + own_vector < OWN(vectors))
    *(global elements16*)target = *(const local elements16*)(tile + (own_pixel * (team + 1) + own_vector) * VECTOR);
}
