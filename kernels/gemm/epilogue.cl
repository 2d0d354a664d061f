// The epilogue: what becomes of a finished sum on its way into C. Every kernel ends in it, or, where k is split,
// reduce.cl does. An element becomes activation(alpha sum + beta old + bias), or if it is GATED,
// activation(beta old) (alpha sum + bias). With beta = 0 there is then no gate.
//
// With FOLDED, C is a convolution's result by image, filter and pixel. Its rows are the pixels of all images, so after
// every ldc rows they skip to the next image.

#if BIAS_PER_ROW || BIAS_PER_COLUMN
#define BIASED 1
#define BIAS_ARGUMENTS , const global stored_C *restrict bias, const long offset_bias, const long stride_bias
#define BIAS_OF(batch) , bias + offset_bias + (batch)*stride_bias
#else
#define BIAS_ARGUMENTS
#define BIAS_OF(batch)
#endif
#if FOLDED
#define FOLD_ARGUMENTS , const Divisor by_image, const long image_skip
#define FOLD_VALUES , by_image, image_skip, 0
#else
#define FOLD_ARGUMENTS
#define FOLD_VALUES
#endif
// Where a matrix of the batch begins in operand x. A NESTED batch has two dimensions.
#if NESTED
#define NEST_ARGUMENTS , const Divisor by_inner_batch, const long skip_a, const long skip_b, const long skip_c
#define MATRIX_AT(x, batch) ((batch)*stride_##x + quotient(batch, by_inner_batch) * skip_##x)
#else
#define NEST_ARGUMENTS
#define MATRIX_AT(x, batch) ((batch)*stride_##x)
#endif
#define C_ARGUMENTS \
  global stored_C *c, const long offset_c, const int ldc, const long stride_c BIAS_ARGUMENTS FOLD_ARGUMENTS NEST_ARGUMENTS

// It stands at one element of C.
typedef struct {
  number alpha, beta;
  global stored_C* c;
  int ldc;
#if BIASED
  const global stored_C* bias;
#endif
#if FOLDED
  Divisor by_image;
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
  const Epilogue of_matrix = {alpha, beta, c + offset_c + MATRIX_AT(c, tile.batch), ldc BIAS_OF(tile.batch) FOLD_VALUES}; \
  const Epilogue epilogue = at(of_matrix, tile.row, tile.column);

// Whether vectors of so many rows are aligned, and lie wholly inside or outside C. A fold keeps them so.
#define C_IS_ALIGNED(batch, width) (((offset_c + MATRIX_AT(c, batch)) | ldc | m) % (width) == 0)

INLINE global stored_C* element_of(Epilogue epilogue) {
#if FOLDED
  return epilogue.c + quotient(epilogue.row, epilogue.by_image) * epilogue.image_skip;
#else
  return epilogue.c;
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
