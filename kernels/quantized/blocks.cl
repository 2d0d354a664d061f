// The view of gemm/view.cl for a factor in a block format. Its leading dimension and strides count weights, and its
// offset counts pairs of bytes.

#define VIEW_ARGUMENTS
#define VIEW_VALUES
#undef VIEW_START
#define VIEW_START(buffer, offset, matrix) ((const global uchar*)(buffer) + 2 * (offset) + (ulong)(matrix) / BLOCK_WEIGHTS * BLOCK_BYTES)

typedef struct {
  const global uchar* first;
  uint ld;
} View;
// The number of its first block.
typedef uint Line;
typedef struct {
  uint k;
  bool exists;
} Step;

typedef JOIN(float, VECTOR_CODES) Weights;
typedef union {
  Weights whole;
  float part[VECTOR_CODES];
} WeightParts;

typedef union {
  Codes whole;
  uint word[VECTOR_CODES / 4];
} CodeWords;

INLINE Line line_at(View view, uint line) { return line * (view.ld / BLOCK_WEIGHTS); }

INLINE Step step_at(View view, uint k, bool exists) {
  const Step step = {k, exists};
  return step;
}

INLINE const global uchar* block_at(View view, Line line, uint k) {
  return view.first + (ulong)(line + k / BLOCK_WEIGHTS) * BLOCK_BYTES;
}

// Each code less ZERO_CODE.
INLINE Weights levels_of(Codes codes) {
#ifdef __NV_CL_C_VERSION
  // Conversions are slow there. A byte among the bits of a power of two adds itself to that.
  const CodeWords bytes = {codes};
  WeightParts levels;
  UNROLL for (int i = 0; i < VECTOR_CODES; ++i)
    levels.part[i] = as_float(chosen_bytes(bytes.word[i / 4], as_uint(0x1p23f), 0x7440 + i % 4)) - (0x1p23f + ZERO_CODE);
  return levels.whole;
#else
  return JOIN(convert_float, VECTOR_CODES)(JOIN(as_uchar, VECTOR_CODES)(codes)) - ZERO_CODE;
#endif
}

INLINE Weights weights_of(CodeVector coded) { return coded.scale * levels_of(coded.codes) - coded.minimum; }

#if !SPAN
// The code vector that has weight k.
INLINE CodeVector code_vector_around(View view, Line line, uint k) {
  return code_vector_at(block_at(view, line, k), k % BLOCK_WEIGHTS & ~(APART | (VECTOR_CODES - 1)), k / APART % 2);
}
#endif

#if VECTOR_CODES < 16 && !SPAN
INLINE ViewVector load_vector(View view, Line line, Step step) {
  enum { COUNT = VIEW_BYTES / STORED_BYTES };
  if (!step.exists) return 0;
  CodeVector coded = code_vector_around(view, line, step.k);
  if (COUNT < VECTOR_CODES) coded.codes >>= 8 * (step.k % VECTOR_CODES);
  const WeightParts weights = {weights_of(coded)};
  union {
    ViewVector whole;
    stored part[COUNT];
  } vector;
  UNROLL for (int i = 0; i < COUNT; ++i) vector.part[i] = narrow(weights.part[i]);
  return vector.whole;
}
#else
// Kernels with such code vectors take them whole, but common.cl has to compile.
INLINE ViewVector load_vector(View view, Line line, Step step) { return 0; }
#endif

#ifdef WIDTH
#define VIEW_PACKS 1

INLINE void pack_across(local wide* UNALIASED target, int pitch, View view, int first_line, int last_line, int first_k, int depth) {
  for (int p = -(first_k % VECTOR_CODES); p < depth; p += VECTOR_CODES) {
    union {
      Weights whole;
      wide part[VECTOR_CODES / WIDTH];
    } decoded[WIDTH];
    for (int i = 0; i < WIDTH; ++i)
      decoded[i].whole = weights_of(code_vector_around(view, line_at(view, min(first_line + i, last_line)), first_k + p));
    for (int square = 0; square < VECTOR_CODES / WIDTH; ++square) {
      wide lines[WIDTH];
      UNROLL for (int i = 0; i < WIDTH; ++i) lines[i] = decoded[i].part[square];
      TRANSPOSE(wide, lines, WIDTH)
      UNROLL for (int i = 0; i < WIDTH; ++i) {
        const uint place = p + square * WIDTH + i;
        if (place < depth) target[place * pitch] = lines[i];
      }
    }
  }
}

INLINE void pack_along(local real* UNALIASED target, View view, Line line, int first_k, int depth) {
  for (int p = -(first_k % VECTOR_CODES); p < depth; p += VECTOR_CODES) {
    const WeightParts weights = {weights_of(code_vector_around(view, line, first_k + p))};
    for (int i = max(0, -p); i < min(VECTOR_CODES, depth - p); ++i) target[p + i] = weights.part[i];
  }
}
#endif
