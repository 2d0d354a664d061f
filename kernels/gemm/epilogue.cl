// The epilogue: what becomes of a finished sum on its way into C. Every kernel ends in it, or, where k is split,
// reduce.cl does.

typedef struct {
  number alpha, beta;
} Epilogue;

// Otherwise C may hold anything, NaN included.
INLINE bool reads_c(Epilogue epilogue) { return !is_zero(epilogue.beta); }

// The new value of an element, before it is narrowed. `old` is ignored unless reads_c().
INLINE number finished(Epilogue epilogue, number sum, number old) {
  const number value = scale_add(epilogue.alpha, sum, ZERO);
  return reads_c(epilogue) ? scale_add(epilogue.beta, old, value) : value;
}

INLINE void store_element(Epilogue epilogue, global stored* element, number sum) {
  *element = narrow(finished(epilogue, sum, reads_c(epilogue) ? widen(*element) : ZERO));
}

// The sums of four consecutive rows.
#if COMPLEX
typedef JOIN(REAL, 8) Quad;
#define PARTS_OF(quad) {quad.s01, quad.s23, quad.s45, quad.s67}
#else
typedef JOIN(REAL, 4) Quad;
#define PARTS_OF(quad) {quad.x, quad.y, quad.z, quad.w}
#endif

INLINE void store_quad(Epilogue epilogue, global stored* first, Quad sums, int rows) {
  const number parts[4] = PARTS_OF(sums);
  UNROLL for (int e = 0; e < 4; ++e) {
    if (e < rows) store_element(epilogue, first + e, parts[e]);
  }
}
