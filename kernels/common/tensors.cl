// Arrays of four axes with any strides. The host gives the type of an operand x as x_type.
//
// A work-item moves VECTOR elements of a row as one Values. With ALIGNED, each such vector starts at a multiple of its
// size. With RAW_BYTES, a vector is that many bytes, which are only moved.

#define ABSENT 0
#define F16 1
#define BF16 2
#define F32 3
#define F64 4
#define I32 5
#define I64 6
#define BYTES_OF(type) ((type) <= BF16 ? 2 : (type) == F32 || (type) == I32 ? 4 : 8)

#define ARRAY(x) global uchar *x##_buffer, const long x##_offset
#define START_OF(x) (x##_buffer + x##_offset * BYTES_OF(x##_type))
// Its offset is that of its lowest element, from which it is `first` to the one whose indices are 0.
#define TENSOR(x) ARRAY(x), const long x##_first, const long x##_stride0, const long x##_stride1, const long x##_stride2, const long x##_stride3

// The indices along the other three axes.
typedef struct {
  uint i1, i2, i3;
} Row;

#define ROW_OF(x, row) \
  (START_OF(x) + (x##_first + (row).i1 * x##_stride1 + (row).i2 * x##_stride2 + (row).i3 * x##_stride3) * BYTES_OF(x##_type))

INLINE Row row_at(uint number, Divisor by_size1, Divisor by_size2) {
  Row row;
  row.i1 = take_digit(&number, by_size1);
  row.i2 = take_digit(&number, by_size2);
  row.i3 = number;
  return row;
}

INLINE long integer_at(int type, const global uchar* source) {
  return type == I32 ? *(const global int*)source : *(const global long*)source;
}

// The vector from element i of a row on.
#define READ(x, row, i) read_vector(x##_type, row, (i) * (VECTOR > 1 ? 1 : x##_stride0))
#define WRITE(x, row, i, values) write_vector(x##_type, row, (i) * (VECTOR > 1 ? 1 : x##_stride0), values)

#ifdef RAW_BYTES
typedef JOIN(bytes, RAW_BYTES) Values;
#define NOT_A_NUMBER (~(Values)(0))

INLINE Values read_vector(int type, const global uchar* row, long place) { return *(const global Values*)(row + place * BYTES_OF(type)); }
INLINE void write_vector(int type, global uchar* row, long place, Values values) { *(global Values*)(row + place * BYTES_OF(type)) = values; }
#else

#if VECTOR == 1
#define VECTOR_OF(type) type
#else
#define VECTOR_OF(type) JOIN(type, VECTOR)
#endif
#if ALIGNED || VECTOR == 1
#define LOAD_VECTOR(type, row, place) (*(const global VECTOR_OF(type)*)((const global type*)(row) + (place)))
#define STORE_VECTOR(type, row, place, values) *(global VECTOR_OF(type)*)((global type*)(row) + (place)) = (values)
#else
#define LOAD_VECTOR(type, row, place) JOIN(vload, VECTOR)(0, (const global type*)(row) + (place))
#define STORE_VECTOR(type, row, place, values) JOIN(vstore, VECTOR)(values, 0, (global type*)(row) + (place))
#endif

typedef VECTOR_OF(REAL) Values;
#define ACTIVATED Values
#define NOT_A_NUMBER ((Values)(NAN))
typedef union {
  Values whole;
  real part[VECTOR];
} ValueParts;
typedef union {
  VECTOR_OF(ushort) whole;
  ushort part[VECTOR];
} ShortParts;

INLINE real element_at(int type, const global uchar* row, long place) {
#if REAL_BYTES == 8
  if (type == F64) return ((const global double*)row)[place];
#endif
  if (type == F32) return ((const global float*)row)[place];
  const ushort bits = ((const global ushort*)row)[place];
  return type == F16 ? widen_f16(bits) : widen_bf16(bits);
}

INLINE Values read_vector(int type, const global uchar* row, long place) {
#if REAL_BYTES == 8
  if (type == F64) return LOAD_VECTOR(double, row, place);
#endif
  if (type == F32) return JOIN(convert_, VECTOR_OF(REAL))(LOAD_VECTOR(float, row, place));
  const ShortParts bits = {LOAD_VECTOR(ushort, row, place)};
  ValueParts values;
  UNROLL for (int e = 0; e < VECTOR; ++e) values.part[e] = type == F16 ? widen_f16(bits.part[e]) : widen_bf16(bits.part[e]);
  return values.whole;
}

INLINE ushort narrowed(int type, real value) {
#if REAL_BYTES == 8
  // Rounding to odd first keeps the second rounding right.
  const float cut = convert_float_rtz(value);
  const float near = as_float(as_uint(cut) | (cut != value));
#else
  const float near = value;
#endif
  return type == F16 ? narrow_f16(near) : narrow_bf16(near);
}

INLINE void write_vector(int type, global uchar* row, long place, Values values) {
  if (type == F32) {
    STORE_VECTOR(float, row, place, JOIN(convert_, VECTOR_OF(float))(values));
  } else if (type == F64) {
    STORE_VECTOR(REAL, row, place, values);
  } else {
    const ValueParts wide = {values};
    ShortParts bits;
    UNROLL for (int e = 0; e < VECTOR; ++e) bits.part[e] = narrowed(type, wide.part[e]);
    STORE_VECTOR(ushort, row, place, bits.whole);
  }
}

INLINE real sum_of(Values values) {
  ValueParts terms = {values};
  UNROLL for (int count = VECTOR / 2; count > 0; count /= 2) {
    UNROLL for (int e = 0; e < count; ++e) terms.part[e] += terms.part[count + e];
  }
  return terms.part[0];
}
#endif
