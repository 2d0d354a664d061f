// The activation that ACTIVATION_<NAME> selects, of a number or of the vector that ACTIVATED names.
#ifndef ACTIVATED
#define ACTIVATED number
#endif

#if ACTIVATION_GELU || ACTIVATION_SILU
// Both are x (1 + tanh(u)) / 2, for different u.
INLINE ACTIVATED activated(ACTIVATED x) {
  // Both are 0 long before this, where -infinity would give NaN.
  x = x < -10000 ? (ACTIVATED)(-10000) : x;
#if ACTIVATION_GELU && REAL_BYTES == 8
  const ACTIVATED u = x * (0.7978845608028654 + 0.035677408136300125 * x * x);
#elif ACTIVATION_GELU
  const ACTIVATED u = x * (0.79788456f + 0.035677408f * x * x);
#else
  const ACTIVATED u = 0.5f * x;
#endif
#if HAS_TANH && C_BYTES == 2
  real slope;
  asm("tanh.approx.f32 %0, %1;" : "=f"(slope) : "f"(u));
  return fma(0.5f * x, slope, 0.5f * x);
#else
  return x / (1 + exp(-2 * u));
#endif
}
#elif ACTIVATION_RELU
INLINE ACTIVATED activated(ACTIVATED x) { return x < 0 ? (ACTIVATED)(0) : x; }
#else
INLINE ACTIVATED activated(ACTIVATED x) { return x; }
#endif
