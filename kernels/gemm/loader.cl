// How a kernel finds the elements of A or B. It steps through k in panels, each as wide as its tile. In global memory a
// panel is a number of lines, a leading dimension apart, that lie along k or along the tile. A Loader stands at one
// element of a panel, whether the factor is a matrix or is viewed.
//
// The View stays outside it: NVIDIA's compiler copies a struct of 128 bytes or more through memory.
//
// What lies beyond the tile's width need not be loaded, as it only reaches sums that are not stored. What lies beyond
// k must be zero.

typedef struct {
  // These three are constants, so that the compiler resolves every test of them.
  bool along_k, is_viewed;
  int element_bytes;
  const global uchar* element;
  int ld;
  int line, place;   // which of the panel's lines, and how far along it
  int start, width;  // the tile's rows of A or columns of B
  int panel_k;
} Loader;

// These initialize one at the first element of a work tile, which is `width` wide.
#define LOADER_OF_A(work, width) \
  {A_ALONG_K, A_VIEWED, sizeof *a, (const global uchar*)(a + A_ORIGIN(work)), call.lda, 0, 0, work.row, width, work.first_k}
#define LOADER_OF_B(work, width) \
  {B_ALONG_K, B_VIEWED, sizeof *b, (const global uchar*)(b + B_ORIGIN(work)), call.ldb, 0, 0, work.column, width, work.first_k}

INLINE Loader moved(Loader loader, int lines, int places) {
#ifdef ASYNC_COMMIT
  loader.element = line_address(loader.element, loader.ld, lines * loader.element_bytes);
#else
  loader.element += (long)lines * loader.ld * loader.element_bytes;
#endif
  loader.element += places * loader.element_bytes;
  loader.line += lines;
  loader.place += places;
  return loader;
}

// At the same place in the panel that begins so much further along k.
INLINE Loader advanced(Loader loader, int depth) {
  loader.element += depth * (loader.along_k ? 1L : loader.ld) * loader.element_bytes;
  loader.panel_k += depth;
  return loader;
}

INLINE int into_tile(Loader loader) { return loader.along_k ? loader.line : loader.place; }
INLINE int into_depth(Loader loader) { return loader.along_k ? loader.place : loader.line; }
INLINE bool is_in_tile(Loader loader) { return into_tile(loader) < loader.width; }

// Beyond the tile, its last line repeats.
INLINE Line viewed_line(const View* view, Loader loader) { return line_at(*view, loader.start + min(into_tile(loader), loader.width - 1)); }
INLINE Step viewed_step(const View* view, Loader loader, bool exists) { return step_at(*view, loader.panel_k + into_depth(loader), exists); }

// Up to 16 bytes on their way to local memory. Words that are not used take no registers, as a vector's might.
typedef struct {
  uint word[4];
} Fetched;

INLINE Fetched fetched_from(const global uchar* source, int bytes, bool wanted) {
  uint4 words = 0;
  if (bytes == 2) words.x = wanted ? *(const global bytes2*)source : 0;
  if (bytes == 4) words.x = wanted ? *(const global bytes4*)source : 0;
  if (bytes == 8) words.xy = wanted ? *(const global bytes8*)source : (bytes8)(0);
  if (bytes == 16) words = wanted ? *(const global bytes16*)source : (bytes16)(0);
  const Fetched fetched = {{words.x, words.y, words.z, words.w}};
  return fetched;
}

INLINE Fetched fetched_from_view(ViewVector vector) {
  uint4 words = 0;
#if VIEW_BYTES == 2
  words.x = vector;
#elif VIEW_BYTES == 4
  words.x = as_uint(vector);
#elif VIEW_BYTES == 8
  words.xy = as_uint2(vector);
#else
  words = as_uint4(vector);
#endif
  const Fetched fetched = {{words.x, words.y, words.z, words.w}};
  return fetched;
}

// The vector of so many elements at the loader, in a panel that ends at `depth`. `line` is its viewed_line().
INLINE Fetched fetch(Loader loader, const View* view, Line line, int elements, int depth) {
  const bool exists = into_depth(loader) < depth;
  if (loader.is_viewed) return fetched_from_view(load_vector(*view, line, viewed_step(view, loader, exists)));
  return fetched_from(loader.element, elements * loader.element_bytes, is_in_tile(loader) && exists);
}
