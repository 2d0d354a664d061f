// The view of gemm/view.cl that makes a convolution a product. A line is a window of the images, and k counts the taps
// of the filter. An element is fetched from the image, or is 0 in the padding. The images have fewer than 2^31 elements.
//
// The factor lies along k if the images' channels come last. The taps then go by row, column and channel, and an
// aligned vector of them is contiguous in memory. Otherwise they go by channel, row and column.

#define VIEW_ARGUMENTS                                                                                        \
  const uint4 frame, const uint4 steps, const uint4 pitches, const Divisor by_width, const Divisor by_height, \
      const Divisor by_inner, const Divisor by_middle,
#define VIEW_VALUES frame, steps, pitches, by_width, by_height, by_inner, by_middle,

typedef struct {
  const global stored* images;
  uint channels;
  uint4 frame;                  // the image's height and width, then the row and column of the first window's first tap
  uint4 steps;                  // down and across, between windows and then between taps
  uint4 pitches;                // of an image, a row, a column and a channel
  Divisor by_width, by_height;  // of the result
  Divisor by_inner, by_middle;  // the two quickest parts of a tap's index
} View;

// Where a window begins, or how far into any window a tap lies. Negative values wrap around.
typedef struct {
  uint offset, y, x;
} Line, Step;

INLINE Line line_at(View view, uint index) {
  Line window;
  window.x = view.frame.w + take_digit(&index, view.by_width) * view.steps.y;
  window.y = view.frame.z + take_digit(&index, view.by_height) * view.steps.x;
  window.offset = index * view.pitches.x + window.y * view.pitches.y + window.x * view.pitches.z;
  return window;
}

// A tap that does not exist lies outside every image.
INLINE Step step_at(View view, uint index, bool exists) {
  const uint inner = take_digit(&index, view.by_inner), middle = take_digit(&index, view.by_middle);
  const bool channels_last = A_VIEWED ? A_ALONG_K : B_ALONG_K;
  Step tap;
  tap.x = (channels_last ? middle : inner) * view.steps.w;
  tap.y = (channels_last ? index : middle) * view.steps.z;
  tap.offset = tap.y * view.pitches.y + tap.x * view.pitches.z + (channels_last ? inner : index * view.pitches.w);
  if (!exists) tap.y = 1U << 31;
  return tap;
}

INLINE bool in_image(View view, Line window, Step tap) {
  return (window.y + tap.y < view.frame.x) & (window.x + tap.x < view.frame.y);
}

INLINE const global stored* pixel_at(View view, Line window, Step tap) { return view.images + (window.offset + tap.offset); }

INLINE ViewVector load_vector(View view, Line window, Step tap) {
  // With the address worked out first, the load needs no branch.
  const global ViewVector* pixel = (const global ViewVector*)pixel_at(view, window, tap);
  return in_image(view, window, tap) ? *pixel : (ViewVector)(0);
}

#ifdef ASYNC_COMMIT
#define VIEW_COPIES_ASYNC 1
INLINE void copy_vector(local uchar* target, View view, Line window, Step tap, bool wanted) {
  const global uchar* pixel = line_address((const global uchar*)view.images, window.offset + as_one_term(tap.offset), STORED_BYTES);
  ASYNC_COPY_OR_ZERO_IF(VIEW_BYTES, target, pixel, in_image(view, window, tap), wanted);
}
#endif

#ifdef WIDTH
#define VIEW_PACKS 1

// Most vectors of windows are neighbours in the image, and so are one masked load.
INLINE void pack_across(local wide* UNALIASED target, int pitch, View view, int first_line, int last_line, int first_k, int depth) {
  const uint end = quotient(quotient(last_line, view.by_width), view.by_height) * view.pitches.x + view.channels * view.pitches.w;
  uint offsets[WIDTH], ys[WIDTH], xs[WIDTH];
  bool adjacent = true;
  for (int i = 0; i < WIDTH; ++i) {
    const Line window = line_at(view, min(first_line + i, last_line));
    offsets[i] = window.offset;
    ys[i] = window.y;
    xs[i] = window.x;
    adjacent &= offsets[i] == offsets[0] + i;
  }
  const JOIN(uint, WIDTH) y = JOIN(vload, WIDTH)(0, ys), x = JOIN(vload, WIDTH)(0, xs);
  for (int p = 0; p < depth; ++p) {
    const Step tap = step_at(view, first_k + p, true);
    const JOIN(int, WIDTH) inside = (y + tap.y < view.frame.x) & (x + tap.x < view.frame.y);
    const uint first = offsets[0] + tap.offset;
    WideParts values;
    if (adjacent && (long)first + WIDTH <= end) {
      values.whole = load_wide(view.images + first);
    } else {
      UNROLL for (int i = 0; i < WIDTH; ++i) {
        const Line window = {offsets[i], ys[i], xs[i]};
        values.part[i] = in_image(view, window, tap) ? widen(*pixel_at(view, window, tap)) : 0;
      }
    }
#if REAL_BYTES == 8
    target[p * pitch] = select((wide)(0), values.whole, JOIN(convert_long, WIDTH)(inside));
#else
    target[p * pitch] = select((wide)(0), values.whole, inside);
#endif
  }
}

// Only channels that come last are packed this way, and those of a pixel are neighbours.
INLINE void pack_along(local real* UNALIASED target, View view, Line window, int first_k, int depth) {
  const uint channels = view.by_inner.x;
  for (int p = 0, channel = first_k % channels; p < depth; channel = 0) {
    const Step tap = step_at(view, first_k + p, true);
    const int count = min((int)channels - channel, depth - p);
    const global stored* UNALIASED pixel = pixel_at(view, window, tap);
    if (in_image(view, window, tap)) {
      for (int e = 0; e < count; ++e) target[p + e] = widen(pixel[e]);
    } else {
      for (int e = 0; e < count; ++e) target[p + e] = 0;
    }
    p += count;
  }
}
#endif
