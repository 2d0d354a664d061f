// How tiled.cl brings a panel of A or B (TILE wide, DEPTH deep) into local memory.
//
// In local memory a panel is [k][TILE + padding], unless it KEEPS its lines along k as
// [TILE][DEPTH + padding]. In global memory it is a number of lines, a leading dimension apart, that lie either
// along the tile or along k. Neighbouring work-items take neighbouring vectors of a line. Other lines along k
// are transposed on the way; only 8 elements of each are taken at a time, which together with the
// padding spreads the writes over all banks.
//
// What lies beyond m or n is not copied: it only ever reaches sums that are not stored. What lies
// beyond k must be zero, and occurs only in a `ragged` panel.

#define KEEPS(X) (ASYNC == 2 && X##_ALONG_K)

// The largest power of two that divides x.
#define EVEN_PART(x) ((x) & -(x))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))

// Few lanes along a viewed tile give each work-item more lines for each step that it works out.
#define SHAPE_LANES(tile, along_k, width, viewed)                         \
  LESSER(GROUP_SIZE, (along_k)    ? LESSER(DEPTH, ASYNC == 2 ? 32 : (width) > 1 ? 16 : 8) / (width) \
                     : (viewed) ? LESSER(32, EVEN_PART(tile))           \
                                  : EVEN_PART((tile) / (width)))
#define LINES(tile, along_k) ((along_k) ? (tile) : DEPTH)
#define STEPS_ALONG(tile, along_k, width, lanes) (((along_k) ? DEPTH : (tile)) / ((width) * (lanes)))
#define STEPS_ACROSS(tile, along_k, lanes) ((LINES(tile, along_k) + GROUP_SIZE / (lanes)-1) / (GROUP_SIZE / (lanes)))

// Defines the constants and the vector type of operand X from X_TILE, X_PITCH, X_ALONG_K, X_LOAD and X_LOAD_BYTES.
#define DEFINE_PANEL(X)                                                                                         \
  enum {                                                                                                        \
    X##_LANES = SHAPE_LANES(X##_TILE, X##_ALONG_K, X##_LOAD, X##_VIEWED),                                      \
    X##_LINES = LINES(X##_TILE, X##_ALONG_K),                                                                   \
    X##_LINE_STEP = GROUP_SIZE / X##_LANES,                                                                     \
    X##_ALONG = STEPS_ALONG(X##_TILE, X##_ALONG_K, X##_LOAD, X##_LANES),                                         \
    X##_ACROSS = STEPS_ACROSS(X##_TILE, X##_ALONG_K, X##_LANES),                                                \
  };                                                                                                            \
  typedef JOIN(ELEMENTS_##X, X##_LOAD_BYTES) X##_Whole;                                                          \
  typedef union {                                                                                               \
    X##_Whole whole;                                                                                            \
    stored_##X part[X##_LOAD];                                                                                   \
  } X##_Vector;

// This work-item's first line, and its first place on each line.
#define FIRST_LINE(X) (id / X##_LANES)
#define FIRST_PLACE(X) (id % X##_LANES * X##_LOAD)

// Declares x_next, which points at this work-item's first vector of the next panel, and x_step, by which that moves for
// each k. A view goes by x_lines and `next_k` instead.
#define OPEN_PANELS(X, x, start)                                                                           \
  const long x##_step = X##_ALONG_K ? 1 : ld##x;                                                           \
  const global stored_##X* x##_next = x + ORIGIN(X, x, start) + (long)FIRST_LINE(X) * ld##x + FIRST_PLACE(X); \
  Line x##_lines[X##_ALONG_K ? X##_ACROSS : X##_ALONG];                                                    \
  UNROLL for (int i = 0; i < (X##_VIEWED ? X##_ALONG_K ? X##_ACROSS : X##_ALONG : 0); ++i)                 \
    x##_lines[i] = TILE_LINE(X##_ALONG_K ? FIRST_LINE(X) + i * X##_LINE_STEP : FIRST_PLACE(X) + i * X##_LANES);

// Runs `action` for each vector that this work-item copies. The action sees `index`, which counts the
// vectors, `target`, the vector's place in the local panel, and `across` and `along`, its distance from the
// work-item's first vector in lines and in elements.
#define FOR_EACH_LOAD(X, action)                                                                       \
  UNROLL for (int i = 0; i < X##_ACROSS; ++i) {                                                       \
    UNROLL for (int j = 0; j < X##_ALONG; ++j) {                                                      \
      const int index = i * X##_ALONG + j, across = i * X##_LINE_STEP, along = j * X##_LANES * X##_LOAD; \
      const int line = FIRST_LINE(X) + across, place = FIRST_PLACE(X) + along;                        \
      const int target = X##_ALONG_K && !KEEPS(X) ? place * X##_PITCH + line : line * X##_PITCH + place;           \
      if (X##_LINES % X##_LINE_STEP == 0 || line < X##_LINES) {                                       \
        action;                                                                                       \
      }                                                                                               \
    }                                                                                                 \
  }

#if ASYNC
#define LOAD_SOURCE(source, ld) (line_address(source, ld, across * STORED_BYTES) + along)
#else
#define LOAD_SOURCE(source, ld) ((source) + (long)across * (ld) + along)
#endif
#define IN_TILE(X, x) ((X##_ALONG_K ? line : place) < x##_width)
#define IN_DEPTH(X, depth) ((X##_ALONG_K ? place : line) < (depth))
// The view's line and step for a vector.
#define VIEWED(X, x, ahead, depth) \
  view, x##_lines[X##_ALONG_K ? i : j], step_at(view, next_k + (ahead) + (X##_ALONG_K ? place : line), IN_DEPTH(X, depth))

// These take the panel that begins so far `ahead` of the next one. The first two go straight into local memory.
#define COPY_PANEL(X, x, panel)                                                                                      \
  FOR_EACH_LOAD(X, if (X##_VIEWED) copy_vector((local uchar*)((panel) + target), VIEWED(X, x, 0, INT_MAX));        \
                     else ASYNC_COPY_IF(X##_LOAD_BYTES, (panel) + target, LOAD_SOURCE(x##_next, ld##x), IN_TILE(X, x)))
#define COPY_RAGGED_PANEL(X, x, panel, ahead, depth)                                                                   \
  FOR_EACH_LOAD(X, if (X##_VIEWED) copy_vector((local uchar*)((panel) + target), VIEWED(X, x, ahead, depth));        \
                     else ASYNC_COPY_OR_ZERO(X##_LOAD_BYTES, (panel) + target, LOAD_SOURCE(x##_next + (ahead)*x##_step, ld##x), \
                                             IN_TILE(X, x) && IN_DEPTH(X, depth)))

// Through registers, so that the loads are under way while the previous panel is multiplied.
#define FETCH_PANEL(X, x, ahead, depth)                                                                               \
  FOR_EACH_LOAD(X, if (X##_VIEWED) *(ViewVector*)&x##_vectors[index].whole = load_vector(VIEWED(X, x, ahead, depth)); \
                     else x##_vectors[index].whole = IN_TILE(X, x) && IN_DEPTH(X, depth)                              \
                         ? *(const global X##_Whole*)LOAD_SOURCE(x##_next + (ahead)*x##_step, ld##x) : (X##_Whole)(0))
#define PUT_PANEL(X, panel, vectors)                                 \
  FOR_EACH_LOAD(X, UNROLL for (int e = 0; e < X##_LOAD; ++e)(panel)[target + e * (X##_ALONG_K ? X##_PITCH : 1)] = \
                      widen_##X((vectors)[index].part[e]))
