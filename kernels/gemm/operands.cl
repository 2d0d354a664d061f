// The types of A, B and C. They are `stored`, except that an f32 kernel may read one 16-bit factor (SHORT_A or
// SHORT_B), a 16-bit kernel may write floats (FLOAT_C), and align.cl may round floats for it (FLOAT_A or FLOAT_B).
// ELEMENTS_X begins the names of the types for its vectors.

#if SHORT_A
typedef ushort stored_A;
#define widen_A widen_short
#define load_wide_A load_shorts
#define ELEMENTS_A shorts
#elif FLOAT_A
typedef float stored_A;
#define widen_A(value) (value)
#else
typedef stored stored_A;
#define widen_A widen
#define load_wide_A load_wide
#define ELEMENTS_A elements
#endif

#if SHORT_B
typedef ushort stored_B;
#define widen_B widen_short
#define load_wide_B load_shorts
#define ELEMENTS_B shorts
#elif FLOAT_B
typedef float stored_B;
#define widen_B(value) (value)
#else
typedef stored stored_B;
#define widen_B widen
#define load_wide_B load_wide
#define ELEMENTS_B elements
#endif

#if FLOAT_C
typedef float stored_C;
#define widen_C(value) (value)
#define narrow_C(value) (value)
#define ELEMENTS_C bytes
#define C_BYTES 4
#else
typedef stored stored_C;
#define widen_C widen
#define narrow_C narrow
#define ELEMENTS_C elements
#define C_BYTES STORED_BYTES
#endif
