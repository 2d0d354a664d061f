// Where a pass finds its points in global memory, and what happens to them on the way in and out.
//
// A pass transforms lines of LENGTH points. A line is a whole axis, or with SPLIT one of the `slices`
// into which a longer axis is cut. A work-group has a tile of neighbouring lines. Steps count reals.

// The forms of an axis in memory, for READS and WRITES.
#define AS_COMPLEX 0
#define AS_REAL 1
#define AS_PAIRS 2  // two reals make a point, but are not aligned as one
#define AS_HALF 3   // the first half of a Hermitian sequence

// A real transform of twice the length has one more point on its complex side.
#define IN_POINTS (LENGTH + TANGLES)
#define OUT_POINTS (LENGTH + UNTANGLES)
// From here on a line is padding for Bluestein's method, which lets the compiler drop that work.
#define HALF ((LENGTH + 1) / 2)

// With SKIPS_POINTS, the upper points of a line between the passes are neither written nor read.
#define MIRRORED(point) (SKIPS_POINTS && (point) > LENGTH / 2)

// In place, a point must have been read before another work-item overwrites it.
#define ALL_MEMORY (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

typedef const global number* table;

typedef struct {
  const global real* in;
  global real* out;
  long in_step, out_step;  // to the axis's next point
  long in_gap, out_gap;    // to the tile's next line
  uint lines;              // in this tile
  uint length;             // of the axis, before Bluestein's padding
  uint slice, slices;
  uint done;  // the product of the earlier passes' lengths
  // A backward transform is a forward one between two conjugations.
  real in_sign, out_sign, scale;
  table twiddles, roots, chirp, spectrum;
  uint root_bits;
} Pass;

// Lanes past the end of the tile repeat its last line.
INLINE uint clamped(const Pass* pass, uint line) { return LANES > 1 ? min(line, pass->lines - 1) : line; }

INLINE uint slice_of(const Pass* pass, uint line) { return pass->slice + (TILES_SLICES ? clamped(pass, line) : 0); }

INLINE uint in_position(const Pass* pass, uint line, uint point) {
  return SPLIT ? slice_of(pass, line) + point * pass->slices : point;
}

INLINE uint out_position(const Pass* pass, uint line, uint point) {
  if (!SPLIT) return point;
  const uint slice = slice_of(pass, line);
  if (!TWIDDLES) return slice * LENGTH + point;
  const uint low = slice % pass->done;
  return (slice - low) * LENGTH + low + point * pass->done;
}

INLINE const global real* in_address(const Pass* pass, uint line, uint position) {
  return pass->in + clamped(pass, line) * pass->in_gap + position * (IN_STEP ? IN_STEP : pass->in_step);
}

INLINE global real* out_address(const Pass* pass, uint line, uint position) {
  return pass->out + clamped(pass, line) * pass->out_gap + position * (OUT_STEP ? OUT_STEP : pass->out_step);
}

INLINE number read_point(const Pass* pass, uint line, uint point) {
  const uint position = in_position(pass, line, TWIDDLES && MIRRORED(point) ? LENGTH - point : point);
  if (CHIRPS_IN && (point >= HALF || position >= pass->length)) return ZERO;
#if READS == AS_COMPLEX
  return *(table)in_address(pass, line, position);
#elif READS == AS_REAL
  return (number)(*in_address(pass, line, position), 0);
#elif READS == AS_PAIRS
  return (number)(*in_address(pass, line, 2 * position), *in_address(pass, line, 2 * position + 1));
#else
  const uint mirror = pass->length - position;
  const number kept = *(table)in_address(pass, line, min(position, mirror));
  return (number)(kept.x, position == 0 || position == mirror ? 0 : position < mirror ? kept.y : -kept.y);
#endif
}

INLINE void write_point(const Pass* pass, uint line, uint point, number result) {
  const uint position = out_position(pass, line, point);
  if (CHIRPS_OUT && (point >= HALF || position >= pass->length)) return;
  if (!TWIDDLES && MIRRORED(point)) return;
#if WRITES == AS_REAL
  *out_address(pass, line, position) = result.x;
#elif WRITES == AS_PAIRS
  *out_address(pass, line, 2 * position) = result.x;
  *out_address(pass, line, 2 * position + 1) = result.y;
#else
  if (WRITES == AS_COMPLEX || position <= pass->length / 2) *(global number*)out_address(pass, line, position) = result;
#endif
#if WRITES == AS_HALF && SKIPS_SLICES
  // The mirror image belongs to a slice that was skipped, unless the slice mirrors itself.
  const uint slice = slice_of(pass, line);
  if (position > pass->length / 2 && slice != 0 && 2 * slice != pass->slices)
    *(global number*)out_address(pass, line, pass->length - position) = (number)(result.x, -result.y);
#endif
}

INLINE value read_value(const Pass* pass, uint line, uint point) {
  value v;
  FROM_LANES(v, read_point(pass, line + lane, point))
  return v;
}

INLINE void write_value(const Pass* pass, uint line, uint point, value v) {
#if LANES == 1
  write_point(pass, line, point, v);
#else
  real xs[LANES], ys[LANES];
  STORE_PART(v.x, 0, xs);
  STORE_PART(v.y, 0, ys);
  for (uint lane = 0; lane < pass->lines; ++lane) write_point(pass, lane, point, (number)(xs[lane], ys[lane]));
#endif
}

// A number from a table, which differs between the lanes only if they are different slices.
#if TILES_SLICES
#define LOOK_UP FROM_LANES
#else
#define LOOK_UP(result, expression)     \
  {                                     \
    const uint lane = 0;                \
    result = in_all_lanes(expression); \
  }
#endif

// The twiddles between passes are too many for a table, so each is a product from two.
INLINE value twiddle_between_passes(const Pass* pass, uint line, uint point) {
  const uint fine = 1U << pass->root_bits;
#define EXPONENT (slice_of(pass, line + lane) % pass->done * point)
  value low, high;
  LOOK_UP(low, pass->roots[EXPONENT & (fine - 1)])
  LOOK_UP(high, pass->roots[fine + (EXPONENT >> pass->root_bits)])
#undef EXPONENT
  return times(low, high);
}

// Local memory has a spare point after every PAD_PERIOD, and lines lie PITCH apart, against bank conflicts.
INLINE uint padded(uint point) { return PAD_PERIOD ? point + point / max(PAD_PERIOD, 1) : point; }

INLINE value raw_input(const Pass* pass, const local value* staged, uint line, uint point) {
  return STAGED_IN ? staged[padded(point)] : read_value(pass, line, point);
}

INLINE value input(const Pass* pass, const local value* staged, uint line, uint point) {
  if (CHIRPS_IN && point >= HALF) return in_all_lanes(ZERO);
  value v = raw_input(pass, staged, line, point);
#if TANGLES
  // The spectrum whose backward transform has the even reals in x and the odd ones in y.
  value mirror = conjugate(raw_input(pass, staged, line, LENGTH - point));
  if (point == 0) v.y = mirror.y = 0;
  const value odd = times(pair(v.x - mirror.x, v.y - mirror.y), conjugate(in_all_lanes(pass->roots[point])));
  v = pair(v.x + mirror.x - odd.y, v.y + mirror.y + odd.x);
#endif
  // Only after their twiddles are the points each other's conjugates.
  if (TWIDDLES && MIRRORED(point)) v = conjugate(times(v, twiddle_between_passes(pass, line, LENGTH)));
  v.y *= pass->in_sign;
#if CHIRPS_IN
  value chirp;
  LOOK_UP(chirp, pass->chirp[min(in_position(pass, line + lane, point), pass->length - 1)])
  v = times(v, chirp);
#endif
  return v;
}

// The step between the two transforms of Bluestein's convolution. Conjugating makes the second one forward too.
INLINE value filtered(const Pass* pass, uint line, uint point, value v) {
  value spectrum;
  LOOK_UP(spectrum, pass->spectrum[out_position(pass, line + lane, point)])
  return conjugate(times(v, spectrum));
}

INLINE value output(const Pass* pass, uint line, uint point, value v) {
#if CHIRPS_OUT
  value chirp;
  LOOK_UP(chirp, pass->chirp[min(out_position(pass, line + lane, point), pass->length - 1)])
  v = times(conjugate(v), chirp);
#endif
  return pair(v.x * pass->scale, v.y * (pass->scale * pass->out_sign));
}

INLINE value staged_output(const Pass* pass, const local value* staged, uint point) {
#if UNTANGLES
  // Separates the spectra of the even and the odd reals, and joins them as a last stage would.
  const value own = staged[padded(point == LENGTH ? 0 : point)];
  const value mirror = conjugate(staged[padded(point == 0 ? 0 : LENGTH - point)]);
  const value odd = times(pair(own.x - mirror.x, own.y - mirror.y), in_all_lanes(pass->roots[point]));
  return pair(K(0.5) * (own.x + mirror.x + odd.y), K(0.5) * (own.y + mirror.y - odd.x));
#else
  return staged[padded(point)];
#endif
}
