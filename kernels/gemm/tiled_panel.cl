// How tiled.cl brings a panel of A or B (TILE wide, DEPTH deep) into local memory.
//
// In local memory a panel is always [k][TILE + padding], so the products need not know about
// transposes. In global memory it is a number of lines, a leading dimension apart, that run either
// along the tile or along k. Neighbouring work-items take neighbouring runs of a line. Lines along k
// are transposed on the way; only 8 elements of each are taken at a time, which together with the
// padding spreads the writes over all banks.
//
// What lies beyond m or n is not copied: it only ever reaches sums that are not stored. What lies
// beyond k must be zero, and occurs only in a `ragged` panel.

// The largest power of two that divides x.
#define EVEN_PART(x) ((x) & -(x))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))

// Few lanes along a gathered tile give each work-item more windows for each tap that it works out.
#define SHAPE_LANES(tile, along_k, run, gathered)                         \
  LESSER(GROUP_SIZE, (along_k)    ? LESSER(DEPTH, (run) > 1 ? 16 : 8) / (run) \
                     : (gathered) ? LESSER(32, EVEN_PART(tile))           \
                                  : EVEN_PART((tile) / (run)))
#define LINES(tile, along_k) ((along_k) ? (tile) : DEPTH)
#define STEPS_ALONG(tile, along_k, run, lanes) (((along_k) ? DEPTH : (tile)) / ((run) * (lanes)))
#define STEPS_ACROSS(tile, along_k, lanes) ((LINES(tile, along_k) + GROUP_SIZE / (lanes)-1) / (GROUP_SIZE / (lanes)))

// Defines the constants and the run type of operand X from X_TILE, X_PITCH, X_ALONG_K, X_RUN and X_RUN_BYTES.
#define DEFINE_PANEL(X)                                                                                         \
  enum {                                                                                                        \
    X##_LANES = SHAPE_LANES(X##_TILE, X##_ALONG_K, X##_RUN, X##_GATHERED),                                      \
    X##_LINES = LINES(X##_TILE, X##_ALONG_K),                                                                   \
    X##_LINE_STEP = GROUP_SIZE / X##_LANES,                                                                     \
    X##_ALONG = STEPS_ALONG(X##_TILE, X##_ALONG_K, X##_RUN, X##_LANES),                                         \
    X##_ACROSS = STEPS_ACROSS(X##_TILE, X##_ALONG_K, X##_LANES),                                                \
  };                                                                                                            \
  typedef JOIN(ELEMENTS_##X, X##_RUN_BYTES) X##_Whole;                                                          \
  typedef union {                                                                                               \
    X##_Whole whole;                                                                                            \
    stored_##X part[X##_RUN];                                                                                   \
  } X##_Run;

// This work-item's first line, and its first place on each line.
#define FIRST_LINE(X) (id / X##_LANES)
#define FIRST_PLACE(X) (id % X##_LANES * X##_RUN)

// Declares x_next, which stands for the next panel, and x_step, by which that moves for each k. The former points at
// this work-item's first run. If X is gathered, it is the panel's k, and the work-item's windows are worked out here.
#define OPEN_PANELS_0(X, x, start)                                                                              \
  const long x##_step = X##_ALONG_K ? 1 : ld##x;                                                                \
  const global stored_##X* x##_next = x + ORIGIN(X, x, start) + (long)FIRST_LINE(X) * ld##x + FIRST_PLACE(X);
#define OPEN_PANELS_1(X, x, start)                                                                              \
  const int x##_step = 1;                                                                                       \
  int x##_next = piece.first_k;                                                                                 \
  const global stored* restrict images = x + ORIGIN(X, x, start);                                               \
  Spot my_windows[X##_ALONG_K ? X##_ACROSS : X##_ALONG];                                                        \
  UNROLL for (int i = 0; i < (X##_ALONG_K ? X##_ACROSS : X##_ALONG); ++i)                                       \
    my_windows[i] = TILE_WINDOW(X##_ALONG_K ? FIRST_LINE(X) + i * X##_LINE_STEP : FIRST_PLACE(X) + i * X##_LANES);

// Runs `action` for each run that this work-item copies. The action sees `index`, which counts the
// runs, `target`, the run's place in the local panel, and `across` and `along`, its distance from the
// work-item's first run in lines and in elements.
#define FOR_EACH_RUN(X, action)                                                                       \
  UNROLL for (int i = 0; i < X##_ACROSS; ++i) {                                                       \
    UNROLL for (int j = 0; j < X##_ALONG; ++j) {                                                      \
      const int index = i * X##_ALONG + j, across = i * X##_LINE_STEP, along = j * X##_LANES * X##_RUN; \
      const int line = FIRST_LINE(X) + across, place = FIRST_PLACE(X) + along;                        \
      const int target = X##_ALONG_K ? place * X##_PITCH + line : line * X##_PITCH + place;           \
      if (X##_LINES % X##_LINE_STEP == 0 || line < X##_LINES) {                                       \
        action;                                                                                       \
      }                                                                                               \
    }                                                                                                 \
  }

#if ASYNC
#define RUN_SOURCE(source, ld) (line_address(source, ld, across * STORED_BYTES) + along)
#else
#define RUN_SOURCE(source, ld) ((source) + (long)across * (ld) + along)
#endif
#define RUN_IN_TILE(X, width) ((X##_ALONG_K ? line : place) < (width))
#define RUN_IN_DEPTH(X, depth) ((X##_ALONG_K ? place : line) < (depth))

#define FIND_PIXEL(X, source, depth)                                                                  \
  const Spot window = my_windows[X##_ALONG_K ? i : j];                                                \
  const Spot tap = tap_at(windows, (source) + (X##_ALONG_K ? place : line), RUN_IN_DEPTH(X, depth)); \
  const global stored* pixel = images + PIXEL_INDEX(window, tap)

// Straight into local memory.
#define COPY_PANEL_0(X, panel, source, ld, width) \
  FOR_EACH_RUN(X, ASYNC_COPY_IF(X##_RUN_BYTES, (panel) + target, RUN_SOURCE(source, ld), RUN_IN_TILE(X, width)))
#define COPY_RAGGED_PANEL_0(X, panel, source, ld, width, depth)                               \
  FOR_EACH_RUN(X, ASYNC_COPY_OR_ZERO(X##_RUN_BYTES, (panel) + target, RUN_SOURCE(source, ld), \
                                     RUN_IN_TILE(X, width) && RUN_IN_DEPTH(X, depth)))
#define COPY_PANEL_1(X, panel, source, ld, width) COPY_RAGGED_PANEL_1(X, panel, source, ld, width, INT_MAX)
#define COPY_RAGGED_PANEL_1(X, panel, source, ld, width, depth) \
  FOR_EACH_RUN(X, FIND_PIXEL(X, source, depth); ASYNC_COPY_OR_ZERO(X##_RUN_BYTES, (panel) + target, pixel, IN_IMAGE(window, tap)))

// Through registers, so that the loads are under way while the previous panel is multiplied.
#define FETCH_PANEL_0(X, runs, source, ld, width, depth)                                \
  FOR_EACH_RUN(X, (runs)[index].whole = RUN_IN_TILE(X, width) && RUN_IN_DEPTH(X, depth) \
                                            ? *(const global X##_Whole*)RUN_SOURCE(source, ld) : (X##_Whole)(0))
#define FETCH_PANEL_1(X, runs, source, ld, width, depth) \
  FOR_EACH_RUN(X, FIND_PIXEL(X, source, depth);          \
               (runs)[index].whole = IN_IMAGE(window, tap) ? *(const global X##_Whole*)pixel : (X##_Whole)(0))
#define PUT_PANEL(X, panel, runs)                                 \
  FOR_EACH_RUN(X, UNROLL for (int e = 0; e < X##_RUN; ++e)(panel)[target + e * (X##_ALONG_K ? X##_PITCH : 1)] = \
                      widen_##X((runs)[index].part[e]))
