// Copies the images and the weights so that their channels come last, with each group's padded by zeros to a multiple
// of 16 bytes. The weights count as images of one group. Each work-item writes 16 bytes, and the first `vectors_a` work on
// the images. Neighbours take the same channels of neighbouring pixels, in teams of `by_team` that fill a sector.

#define VECTOR (16 / STORED_BYTES)
#define REPACK_ARGUMENTS(x)                                                                                  \
  const global stored *restrict x, const long offset_##x, const uint4 pitches_##x, const Divisor by_pixels_##x, \
      const Divisor by_teams_##x, const int vectors_##x, const long target_##x
#define OWN(name) (is_a ? name##a : name##b)

// `pitches` are those of an image, a pixel and a channel.
kernel void conv_repack(REPACK_ARGUMENTS(a), REPACK_ARGUMENTS(b), const int channels, const Divisor by_team,
                        const Divisor by_group, global stored* restrict scratch) {
  const bool is_a = get_global_id(0) < vectors_a;
  uint image = get_global_id(0) - (is_a ? 0 : vectors_a);
  if (image >= OWN(vectors_)) return;
  const uint member = take_digit(&image, by_team), pixel = take_digit(&image, OWN(by_pixels_));
  const uint in_pixel = take_digit(&image, OWN(by_teams_)) * by_team.x + member;
  uint group = in_pixel;
  const uint channel = take_digit(&group, by_group) * VECTOR;
  const uint4 pitches = OWN(pitches_);
  const global stored* source =
      (is_a ? a : b) + OWN(offset_) + (long)image * pitches.x + pixel * pitches.y + (group * channels + channel) * pitches.z;

  union {
    elements16 whole;
    stored part[VECTOR];
  } vector;
  UNROLL for (int e = 0; e < VECTOR; ++e) vector.part[e] = channel + e < channels ? source[e * pitches.z] : 0;
  global stored* target = scratch + OWN(target_) + ((image * OWN(by_pixels_).x + pixel) * OWN(by_teams_).x * by_team.x + in_pixel) * VECTOR;
#if OCLGRIND
  UNROLL for (int e = 0; e < VECTOR; ++e) target[e] = vector.part[e];
#else
  *(global elements16*)target = vector.whole;
#endif
}
