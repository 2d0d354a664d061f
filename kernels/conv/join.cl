// Copies the images and the weights so that one pixel has the channels of all pixels under a row of the filter, with
// each group's padded by zeros to whole vectors. The weights count as images of one group, and the first
// `groups_a` work-groups take the images.
//
// A work-item makes one vector in each of ROWS rows, so that it works out only once where the elements come from.

#define VECTOR (16 / STORED_BYTES)
typedef struct {
  long offset;
  uint4 pitches;  // of an image, a row, a column and a channel
  uint4 across;   // the width, the column of the first tap, and the steps between windows and between taps
  Divisor by_groups, by_width, by_bands;  // of the copy, whose rows are in bands of ROWS
  int images, height;
  long target;
} Copy;
#define OWN(member) (is_a ? of_a.member : of_b.member)

typedef struct {
  int groups_a, taps;
  Divisor by_channels, by_vectors;  // of one group
} Joining;

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void conv_join(
    const global stored* restrict a, const Copy of_a, const global stored* restrict b, const Copy of_b,
    global stored* restrict scratch, const Joining call) {
  const bool is_a = get_group_id(0) < call.groups_a;
  const uint4 pitches = OWN(pitches), across = OWN(across);
  uint image = (get_group_id(0) - (is_a ? 0 : call.groups_a)) * GROUP_SIZE + get_local_id(0);
  const uint vector = take_digit(&image, call.by_vectors), group = take_digit(&image, OWN(by_groups));
  const uint column = take_digit(&image, OWN(by_width)), first_row = take_digit(&image, OWN(by_bands)) * ROWS;
  if (image >= OWN(images)) return;

  uint offsets[VECTOR];
  bool exists[VECTOR];
  UNROLL for (int e = 0; e < VECTOR; ++e) {
    uint tap = vector * VECTOR + e;
    const uint channel = take_digit(&tap, call.by_channels) + group * call.by_channels.x;
    // A column in the padding on the left wraps around.
    const uint x = across.y + column * across.z + tap * across.w;
    exists[e] = tap < call.taps && x < across.x;
    offsets[e] = x * pitches.z + channel * pitches.w;
  }

  const global stored* source = (is_a ? a : b) + OWN(offset) + (long)image * pitches.x;
  const uint height = OWN(height), pixel_vectors = OWN(by_groups).x * call.by_vectors.x, row_vectors = OWN(by_width).x * pixel_vectors;
  union {
    elements16 whole;
    stored part[VECTOR];
  } vectors[ROWS];
  UNROLL for (int i = 0; i < ROWS; ++i) {
    const uint row = min(first_row + i, height - 1) * pitches.y;
    UNROLL for (int e = 0; e < VECTOR; ++e) vectors[i].part[e] = exists[e] ? source[row + offsets[e]] : 0;
  }
  global elements16* target = (global elements16*)(scratch + OWN(target)) +
                              ((image * height + first_row) * row_vectors + column * pixel_vectors + group * call.by_vectors.x + vector);
  UNROLL for (int i = 0; i < ROWS; ++i) {
    if (first_row + i < height) target[i * row_vectors] = vectors[i].whole;
  }
}
