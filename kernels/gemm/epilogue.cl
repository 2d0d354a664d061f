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
