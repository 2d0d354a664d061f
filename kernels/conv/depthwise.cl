// A convolution whose groups have one channel or a few, so that it is bound by memory. A work-item computes
// ROWS x COLUMNS pixels for FILTERS neighbouring filters. It holds their weights in registers, and reads each pixel of
// its patch of the image once. The shape of the filter is compiled in.
//
// With OWN_CHANNELS each of those filters has a channel of its own, and their pixels are one load. Otherwise they share
// a group.

// The patch's pixels are UNIT apart.
#define PATCH(side, count) ((((count)-1) * STRIDE_##side + (KERNEL_##side - 1) * DILATION_##side) / UNIT_##side + 1)
// How far into the window of result i the patch's pixel lies, and whether a tap is there.
#define REACH(side, pixel, i) ((pixel)*UNIT_##side - (i)*STRIDE_##side)
#define HAS_TAP(side, reach) ((reach) >= 0 && (reach) % DILATION_##side == 0 && (reach) / DILATION_##side < KERNEL_##side)
#define TAPS (KERNEL_H * KERNEL_W)
#define TAP(t) (FLIPPED ? TAPS - 1 - (t) : (t))
#define FOR_EACH_PIXEL UNROLL for (int i = 0; i < ROWS; ++i) UNROLL for (int j = 0; j < COLUMNS; ++j)
#define FOR_EACH_FILTER UNROLL for (int f = 0; f < FILTERS; ++f)

typedef JOIN(elements, VECTOR_BYTES) Whole;
typedef union {
  Whole whole;
  stored part[FILTERS];
} Vector;

// NVIDIA's compiler takes the shorts out of a union as soon as it is loaded, and so waits for each load in turn.
INLINE number part_of(Whole whole, int f) {
#if STORED_BYTES == 2 && FILTERS > 1
  const union {
    Whole whole;
    uint pair[FILTERS / 2];
  } vector = {whole};
  return widen((stored)(vector.pair[f / 2] >> f % 2 * 16));
#else
  const Vector vector = {whole};
  return widen(vector.part[f]);
#endif
}

// `rows` and `columns` count from the first sum to the edges of the result.
INLINE void store_sums(number sums[ROWS][COLUMNS][FILTERS], Epilogue epilogue, int rows, int columns, int width) {
  FOR_EACH_PIXEL {
    if (i >= rows || j >= columns) continue;
#if CHANNELS_LAST
    const Epilogue own = at(at(epilogue, 0, i * width), 0, j);
    Vector vector;
    vector.whole = reads_c(own) ? *(global Whole*)element_of(own) : (Whole)(0);
    FOR_EACH_FILTER vector.part[f] = narrow(finished(at(own, f, 0), sums[i][j][f], widen(vector.part[f])));
    *(global Whole*)element_of(own) = vector.whole;
#else
    FOR_EACH_FILTER store_element(at(at(epilogue, i * width, f), j, 0), sums[i][j][f]);
#endif
  }
}

typedef struct {
  uint4 frame;    // the image's height and width, and then their padding
  uint4 pitches;  // as in windows.cl
  int height, width, channels;
  Divisor by_group, by_filters, by_across, by_down;
  int batch;
  number alpha, beta;
  long offset_images, offset_weights;
  C_MEMBERS
} Layer;

kernel void conv_depthwise(const global stored* restrict images, const global stored* restrict weights, C_ARGUMENTS, const Layer call) {
  const uint4 frame = call.frame, pitches = call.pitches;
  const int height = call.height, width = call.width, channels = OWN_CHANNELS ? 1 : call.channels;
  uint image = get_global_id(0), filter;
  if (CHANNELS_LAST) filter = take_digit(&image, call.by_filters) * FILTERS;
  const uint left = take_digit(&image, call.by_across) * COLUMNS, top = take_digit(&image, call.by_down) * ROWS;
  if (!CHANNELS_LAST) filter = take_digit(&image, call.by_filters) * FILTERS;
  if (image >= call.batch) return;
  const uint first_y = top * STRIDE_H - frame.z, first_x = left * STRIDE_W - frame.w;
  // At the patch's first pixel, which may lie in the padding. From a pointer, each further one takes an addition at most.
  images += call.offset_images + (image * pitches.x + quotient(filter, call.by_group) * channels * pitches.w) +
            (long)(int)first_y * (int)pitches.y + (long)(int)first_x * (int)pitches.z;
  weights += call.offset_weights + (long)filter * channels * TAPS;

  number sums[ROWS][COLUMNS][FILTERS];
  FOR_EACH_PIXEL FOR_EACH_FILTER sums[i][j][f] = 0;
#pragma unroll 1
  for (int channel = 0; channel < channels; ++channel, images += pitches.w) {
    number taps[TAPS][FILTERS];
    UNROLL for (int t = 0; t < TAPS; ++t) {
#if OWN_CHANNELS
      // Neighbouring work-items' weights lie far apart, so each load is slow and has to take several.
      const Whole whole = ((const global Whole*)weights)[t];
      FOR_EACH_FILTER taps[TAP((t * FILTERS + f) % TAPS)][(t * FILTERS + f) / TAPS] = part_of(whole, f);
#else
      FOR_EACH_FILTER taps[TAP(t)][f] = widen(weights[f * channels * TAPS + (CHANNELS_LAST ? t * channels + channel : channel * TAPS + t)]);
#endif
    }
    const global stored* row = images;
    UNROLL for (int y = 0; y < PATCH(H, ROWS); ++y, row += (long)UNIT_H * pitches.y) {
      const global stored* pixel = row;
      UNROLL for (int x = 0; x < PATCH(W, COLUMNS); ++x, pixel += (long)UNIT_W * (CHANNELS_LAST ? pitches.z : 1)) {
        const bool inside = (first_y + y * UNIT_H < frame.x) & (first_x + x * UNIT_W < frame.y);
        const Whole own = OWN_CHANNELS && inside ? *(const global Whole*)pixel : (Whole)(0);
        const stored shared = !OWN_CHANNELS && inside ? *pixel : 0;
        FOR_EACH_PIXEL {
          if (!HAS_TAP(H, REACH(H, y, i)) || !HAS_TAP(W, REACH(W, x, j))) continue;
          const int t = REACH(H, y, i) / DILATION_H * KERNEL_W + REACH(W, x, j) / DILATION_W;
          FOR_EACH_FILTER sums[i][j][f] += taps[t][f] * (OWN_CHANNELS ? part_of(own, f) : widen(shared));
        }
      }
    }
  }

  const int corner_pixel = top * width + left;
  const Corner corner = {CHANNELS_LAST ? filter : corner_pixel, CHANNELS_LAST ? corner_pixel : filter, image};
  DECLARE_EPILOGUE(corner)
  if (reads_c(epilogue)) {
    store_sums(sums, epilogue, height - top, width - left, width);
  } else {
    // With a constant 0, no store needs a branch.
    Epilogue overwriting = epilogue;
    overwriting.beta = 0;
    store_sums(sums, overwriting, height - top, width - left, width);
  }
}
