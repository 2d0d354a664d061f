// A value is one point of LANES transforms, with the real parts in x and the imaginary ones in y.
// A GPU has one lane; a CPU fills its vectors with several transforms.

// Conditions here mix the build's constants with values.
#pragma clang diagnostic ignored "-Wconstant-logical-operand"

#if LANES == 1
typedef real part;
typedef number value;
#define FROM_LANES(result, expression) \
  {                                    \
    const uint lane = 0;               \
    result = (expression);             \
  }
#else
typedef JOIN(REAL, LANES) part;
typedef struct {
  part x, y;
} value;
#define LOAD_PART JOIN(vload, LANES)
#define STORE_PART JOIN(vstore, LANES)
// Evaluates an expression in `lane` for each lane.
#define FROM_LANES(result, expression)          \
  {                                             \
    real xs[LANES], ys[LANES];                  \
    for (uint lane = 0; lane < LANES; ++lane) { \
      const number each = (expression);         \
      xs[lane] = each.x;                        \
      ys[lane] = each.y;                        \
    }                                           \
    result.x = LOAD_PART(0, xs);                \
    result.y = LOAD_PART(0, ys);                \
  }
#endif

// A constant of a butterfly.
#if REAL_BYTES == 8
#define K(digits) digits
#else
#define K(digits) digits##f
#endif

INLINE value pair(part x, part y) {
  value v;
  v.x = x;
  v.y = y;
  return v;
}
INLINE value in_all_lanes(number a) { return pair((part)(a.x), (part)(a.y)); }
INLINE value times(value a, value b) { return pair(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
INLINE value conjugate(value a) { return pair(a.x, -a.y); }
