// Copies the images and the weights so that their channels come last, with each group's padded by zeros to whole
// vectors. The weights count as images of one group, and the first `groups_a` work-groups take the images.
//
// A work-group moves `team` vectors of each of its pixels. Neighbours read neighbouring pixels, and pass them through
// local memory to write neighbouring vectors.

#define VECTOR (16 / STORED_BYTES)
typedef struct {
  long offset;
  uint4 pitches;  // of an image, a pixel and a channel
  Divisor by_pixels;
  int pixels, vectors;  // of all images, and of one pixel
  long target;
} Copy;
#define OWN(member) (is_a ? of_a.member : of_b.member)

typedef struct {
  int groups_a, channels, team;
  Divisor by_group, by_width;
  // No window has a pixel of the images whose row or column leaves a remainder by these.
  Divisor by_row_step, by_column_step;
} Repacking;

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
  const uint pixel = take_digit(&image, OWN(by_pixels)), channel = take_digit(&of_group, call.by_group) * VECTOR;
  uint row = pixel, column = take_digit(&row, call.by_width);
  const bool is_read = exists && (!is_a || (take_digit(&row, call.by_row_step) | take_digit(&column, call.by_column_step)) == 0);
  const uint4 pitches = OWN(pitches);
  const global stored* source =
      (is_a ? a : b) + OWN(offset) + (long)image * pitches.x + pixel * pitches.y + (of_group * call.channels + channel) * pitches.z;
  union {
    elements16 whole;
    stored part[VECTOR];
  } vector;
  UNROLL for (int e = 0; e < VECTOR; ++e) vector.part[e] = is_read && channel + e < call.channels ? source[e * pitches.z] : 0;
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
