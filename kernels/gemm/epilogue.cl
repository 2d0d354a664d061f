// The epilogue: what becomes of a finished sum on its way into C. Every kernel ends in it, or, where k is split,
// reduce.cl does. An element becomes activation(alpha sum + beta old + bias), or if it is GATED,
// activation(beta old) (alpha sum + bias). With beta = 0 there is then no gate.
//
// With FOLDED, C is a convolution's result by image, filter and pixel. Its rows are the pixels of all images, so after
// every ldc rows they skip to the next image.

// A kernel has C_ARGUMENTS, and a struct `call` with alpha, beta and C_MEMBERS.
#if BIAS_PER_ROW || BIAS_PER_COLUMN
#define BIASED 1
#define C_ARGUMENTS global stored_C *c, const global stored_C *restrict bias
#define BIAS_MEMBERS long offset_bias, stride_bias;
#define BIAS_OF(batch) , bias + call.offset_bias + (batch)*call.stride_bias
#else
#define C_ARGUMENTS global stored_C *c
#define BIAS_MEMBERS
#define BIAS_OF(batch)
#endif
#if FOLDED
#define FOLD_MEMBERS Divisor by_image; long image_skip;
#define FOLD_VALUES , call.by_image.y, call.by_image.z, call.image_skip, 0
#else
#define FOLD_MEMBERS
#define FOLD_VALUES
#endif
// Where a matrix of the batch begins in operand x. A NESTED batch has two dimensions.
#if NESTED
#define NEST_MEMBERS Divisor by_inner_batch; long skip_a, skip_b, skip_c;
#define MATRIX_AT(x, batch) ((batch)*call.stride_##x + quotient(batch, call.by_inner_batch) * call.skip_##x)
#else
#define NEST_MEMBERS
#define MATRIX_AT(x, batch) ((batch)*call.stride_##x)
#endif
#define C_MEMBERS long offset_c; int ldc; long stride_c; BIAS_MEMBERS FOLD_MEMBERS NEST_MEMBERS

// It stands at one element of C.
typedef struct {
  number alpha, beta;
  global stored_C* c;
  int ldc;
#if BIASED
  const global stored_C* bias;
#endif
#if FOLDED
  // As a Divisor, NVIDIA's compiler would take the struct apart into bytes.
  uint multiplier, shift;
  long image_skip;
  uint row;
#endif
} Epilogue;

// So many rows and columns further on.
INLINE Epilogue at(Epilogue epilogue, int row, int column) {
  epilogue.c += (long)column * epilogue.ldc + row;
#if BIAS_PER_ROW
  epilogue.bias += row;
#elif BIAS_PER_COLUMN
  epilogue.bias += column;
#endif
#if FOLDED
  epilogue.row += row;
#endif
  return epilogue;
}

// Declares `epilogue`, at the corner of a WorkTile or a Corner.
#define DECLARE_EPILOGUE(tile)                                                                                           \
  const Epilogue of_matrix = {call.alpha, call.beta, c + call.offset_c + MATRIX_AT(c, tile.batch), call.ldc BIAS_OF(tile.batch) FOLD_VALUES}; \
  const Epilogue epilogue = at(of_matrix, tile.row, tile.column);

// Whether vectors of so many rows are aligned, and lie wholly inside or outside C. A fold keeps them so.
#define C_IS_ALIGNED(batch, width) (((call.offset_c + MATRIX_AT(c, batch)) | call.ldc | call.m) % (width) == 0)

#if FOLDED
INLINE uint image_of(Epilogue epilogue, int row) { return quotient(epilogue.row + row, (Divisor)(0, epilogue.multiplier, epilogue.shift, 0)); }
#endif

INLINE global stored_C* element_of(Epilogue epilogue) {
#if FOLDED
  return epilogue.c + image_of(epilogue, 0) * epilogue.image_skip;
#else
  return epilogue.c;
#endif
}

// Whether so many rows are neighbours in memory.
INLINE bool is_contiguous(Epilogue epilogue, int rows) {
#if FOLDED
  return image_of(epilogue, 0) == image_of(epilogue, rows - 1);
#else
  return true;
#endif
}

// Otherwise C may hold anything, NaN included.
INLINE bool reads_c(Epilogue epilogue) { return !is_zero(epilogue.beta); }

// For an element whose old value is not read.
INLINE number finished_alone(number value) {
#if GATED
  return value;
#else
  return activated(value);
#endif
}

// The new value of an element, before it is narrowed. `old` is ignored unless reads_c().
INLINE number finished(Epilogue epilogue, number sum, number old) {
#if BIASED
  const number value = scale_add(epilogue.alpha, sum, widen_C(*epilogue.bias));
#else
  const number value = scale_add(epilogue.alpha, sum, ZERO);
#endif
#if GATED
  return reads_c(epilogue) ? activated(epilogue.beta * old) * value : value;
#else
  return activated(reads_c(epilogue) ? scale_add(epilogue.beta, old, value) : value);
#endif
}

INLINE void store_element(Epilogue epilogue, number sum) {
  global stored_C* element = element_of(epilogue);
  *element = narrow_C(finished(epilogue, sum, reads_c(epilogue) ? widen_C(*element) : ZERO));
}

// The sums of four consecutive rows.
#if COMPLEX
typedef JOIN(REAL, 8) Quad;
#define PARTS_OF(quad) {quad.s01, quad.s23, quad.s45, quad.s67}
#else
typedef JOIN(REAL, 4) Quad;
#define PARTS_OF(quad) {quad.x, quad.y, quad.z, quad.w}
#endif

INLINE void store_quad(Epilogue epilogue, Quad sums, int rows) {
  const number parts[4] = PARTS_OF(sums);
  UNROLL for (int e = 0; e < 4; ++e) {
    if (e < rows) store_element(at(epilogue, e, 0), parts[e]);
  }
}

// The same in one store where it can.
#define NARROWED(row, sum) narrow_C(finished(at(epilogue, row, 0), sum, 0))
INLINE void store_quad_at_once(Epilogue epilogue, Quad sums, int rows) {
#if C_BYTES == 2 && !FOLDED
  if (rows >= 4 && !reads_c(epilogue) && (size_t)epilogue.c % 8 == 0) {
    *(global ushort4*)epilogue.c = (ushort4)(NARROWED(0, sums.x), NARROWED(1, sums.y), NARROWED(2, sums.z), NARROWED(3, sums.w));
    return;
  }
#elif !COMPLEX && C_BYTES == 4 && !FOLDED
  if (rows >= 4 && !reads_c(epilogue) && (size_t)epilogue.c % 16 == 0) {
    *(global float4*)epilogue.c = (float4)(NARROWED(0, sums.x), NARROWED(1, sums.y), NARROWED(2, sums.z), NARROWED(3, sums.w));
    return;
  }
#endif
  store_quad(epilogue, sums, rows);
}
