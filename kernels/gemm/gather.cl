// A convolution as an implicit product. One factor, which has X_GATHERED, is the matrix of the images' windows, and
// is never written out: its element for a window and a tap of the filter is fetched from the image, or is 0 in the
// padding. The images have fewer than 2^31 elements.
//
// A gathered factor lies along k if the images' channels come last. The taps then go by row, column and channel, and
// an aligned run of them is a run in memory. Otherwise they go by channel, row and column.

#if A_GATHERED || B_GATHERED
#define GATHERS 1
#define WINDOW_ARGUMENTS                                                                                     \
  const uint4 frame, const uint4 steps, const uint4 pitches, const Divisor by_width, const Divisor by_height, \
      const Divisor by_inner, const Divisor by_middle,
#define DECLARE_WINDOWS const Windows windows = {frame, steps, pitches, by_width, by_height, by_inner, by_middle};

typedef struct {
  uint4 frame;                  // the image's height and width, then the row and column of the first window's first tap
  uint4 steps;                  // down and across, between windows and then between taps
  uint4 pitches;                // of an image, a row, a column and a channel
  Divisor by_width, by_height;  // of the result
  Divisor by_inner, by_middle;  // the two quickest parts of a tap's index
} Windows;

// Where a window begins, or how far into any window a tap lies. Negative values wrap around.
typedef struct {
  uint offset, y, x;
} Spot;

INLINE Spot window_at(Windows windows, uint index) {
  Spot spot;
  spot.x = windows.frame.w + take_digit(&index, windows.by_width) * windows.steps.y;
  spot.y = windows.frame.z + take_digit(&index, windows.by_height) * windows.steps.x;
  spot.offset = index * windows.pitches.x + spot.y * windows.pitches.y + spot.x * windows.pitches.z;
  return spot;
}

// A tap that does not exist lies outside every image.
INLINE Spot tap_at(Windows windows, uint index, bool exists) {
  const uint inner = take_digit(&index, windows.by_inner), middle = take_digit(&index, windows.by_middle);
  const bool channels_last = A_GATHERED ? A_ALONG_K : B_ALONG_K;
  Spot spot;
  spot.x = (channels_last ? middle : inner) * windows.steps.w;
  spot.y = (channels_last ? index : middle) * windows.steps.z;
  spot.offset = spot.y * windows.pitches.y + spot.x * windows.pitches.z + (channels_last ? inner : index * windows.pitches.w);
  if (!exists) spot.y = 1U << 31;
  return spot;
}

#define IN_IMAGE(window, tap) (((window).y + (tap).y < windows.frame.x) & ((window).x + (tap).x < windows.frame.y))
#define PIXEL_INDEX(window, tap) ((window).offset + (tap).offset)
// The window so far into the piece's tile. Beyond the edge of C the last one repeats, and its sums are not stored.
#define TILE_WINDOW(place) \
  window_at(windows, A_GATHERED ? min(piece.row + (int)(place), m - 1) : min(piece.column + (int)(place), n - 1))
#else
#define WINDOW_ARGUMENTS
#define DECLARE_WINDOWS
#endif

// Picks the macro NAME_0 or NAME_1, by whether X is gathered.
#define FORM(name, X) JOIN(name##_, X##_GATHERED)
