// The number types of a kernel, chosen by PRECISION_<NAME>.
//   stored  an element in global memory
//   number  what arithmetic works on: float for the 16-bit types, a pair for the complex ones
//   real    one component of a number
// The 16-bit types are converted with core functions, so they need no extension.

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define TEXT_(x) #x
#define TEXT(x) TEXT_(x)
// OpenCL C 1.1 has no static functions.
#if __OPENCL_C_VERSION__ >= 120
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE __attribute__((always_inline))
#endif
#define UNROLL _Pragma("unroll")

// The host defines this, as the macros of Oclgrind's compiler are those of Intel's.
#ifndef OCLGRIND
#define OCLGRIND 0
#endif
// Oclgrind cannot run an inlined function that has restricted pointers.
#if OCLGRIND
#define UNALIASED
#else
#define UNALIASED restrict
#endif

#if defined(PRECISION_F64) || defined(PRECISION_C64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#define REAL_BYTES 8
#else
#define REAL float
#define REAL_BYTES 4
#endif
typedef REAL real;

#if defined(PRECISION_C32) || defined(PRECISION_C64)
#define COMPLEX 1
#define ONE ((number)(1, 0))
typedef JOIN(REAL, 2) number;
INLINE number multiply_add(number a, number b, number sum) {
  return (number)(sum.x + a.x * b.x - a.y * b.y, sum.y + a.x * b.y + a.y * b.x);
}
INLINE number multiply(number a, number b) { return (number)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
INLINE number conjugate_if(bool wanted, number a) { return (number)(a.x, wanted ? -a.y : a.y); }
INLINE bool is_zero(number a) { return a.x == 0 && a.y == 0; }
// As in BLAS, a factor of 1 is not multiplied: its imaginary 0 would turn an infinity into NaN.
INLINE number scale_add(number factor, number a, number sum) {
  return factor.x == 1 && factor.y == 0 ? a + sum : multiply_add(factor, a, sum);
}
#else
#define COMPLEX 0
#define ONE ((number)(1))
typedef real number;
INLINE number multiply_add(number a, number b, number sum) { return a * b + sum; }
INLINE number multiply(number a, number b) { return a * b; }
INLINE number conjugate_if(bool wanted, number a) { return a; }
INLINE bool is_zero(number a) { return a == 0; }
INLINE number scale_add(number factor, number a, number sum) { return multiply_add(factor, a, sum); }
#endif
#define ZERO ((number)(0))
#define NUMBER_BYTES (REAL_BYTES * (1 + COMPLEX))

INLINE real real_part(number value) {
#if COMPLEX
  return value.x;
#else
  return value;
#endif
}

INLINE number real_part_if(bool wanted, number value) {
#if COMPLEX
  if (wanted) value.y = 0;
#endif
  return value;
}

#if defined(__NV_CL_C_VERSION)
// NVIDIA's compiler would take the portable form below through the stack.
INLINE float widen_f16(ushort bits) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}
INLINE ushort narrow_f16(float value) {
  ushort bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}
#elif defined(__x86_64__) || defined(__aarch64__) || defined(cl_intel_exec_by_local_thread) || defined(cl_intel_vec_len_hint)
// A CPU's vload_half is a long function with branches, which takes its compiler a minute in an unrolled loop.
INLINE float widen_f16(ushort bits) {
  const uint size = bits & 0x7fff, shifted = size << 13;
  const uint tiny = as_uint(as_float(shifted + 0x38800000) - 0x1p-14f);
  const uint wide = shifted + (size >= 0x7c00 ? 0x70000000 : 0x38000000);
  return as_float((size < 0x400 ? tiny : wide) | (uint)(bits & 0x8000) << 16);
}
INLINE ushort narrow_f16(float value) {
  const uint size = as_uint(value) & 0x7fffffff;
  // Adding a half leaves a tiny value's digits at the end of the float, rounded to even.
  const uint tiny = as_uint(as_float(size) + 0.5f) - 0x3f000000;
  const uint normal = min((size - 0x38000000 + 0xfff + (size >> 13 & 1)) >> 13, 0x7c00U);
  return (size > 0x7f800000 ? 0x7e00 : size < 0x38800000 ? tiny : normal) | (as_uint(value) >> 16 & 0x8000);
}
#elif !OCLGRIND && defined(cl_khr_fp16) && (defined(__AMDGCN__) || defined(cl_intel_subgroups))
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
INLINE float widen_f16(ushort bits) { return as_half(bits); }
INLINE ushort narrow_f16(float value) { return as_ushort(convert_half_rte(value)); }
#else
INLINE float widen_f16(ushort bits) { return vload_half(0, (const private half*)&bits); }
INLINE ushort narrow_f16(float value) {
  ushort bits;
  vstore_half_rte(value, 0, (private half*)&bits);
  return bits;
}
#endif

INLINE float widen_bf16(ushort bits) { return as_float((uint)bits << 16); }
INLINE ushort narrow_bf16(float value) {
  const uint bits = as_uint(value);
  return isnan(value) ? (ushort)0x7fc0 : (ushort)((bits + 0x7fff + ((bits >> 16) & 1)) >> 16);
}

// The host may also name a 16-bit type for one operand of an f32 kernel.
#if defined(PRECISION_F16) || defined(SHORTS_F16)
#define widen_short widen_f16
#define narrow_short narrow_f16
#elif defined(PRECISION_BF16) || defined(SHORTS_BF16)
#define widen_short widen_bf16
#define narrow_short narrow_bf16
#endif

#if defined(PRECISION_F16) || defined(PRECISION_BF16)
#define STORED_BYTES 2
typedef ushort stored;
#define widen widen_short
#define narrow narrow_short
#else
#define STORED_BYTES NUMBER_BYTES
typedef number stored;
INLINE number widen(stored value) { return value; }
INLINE stored narrow(number value) { return value; }
#endif

// With beta = 0, the element is not read: it may hold anything, NaN included.
INLINE void update(global stored* element, number sum, number alpha, number beta) {
  number value = scale_add(alpha, sum, ZERO);
  if (!is_zero(beta)) value = scale_add(beta, widen(*element), value);
  *element = narrow(value);
}

// Types that move 2 to 16 aligned bytes in one instruction.
typedef ushort bytes2;
typedef uint bytes4;
typedef uint2 bytes8;
typedef uint4 bytes16;

// The same for a union with 16-bit elements. With words, a compiler may keep those in scratch memory.
typedef ushort shorts2;
typedef ushort2 shorts4;
typedef ushort4 shorts8;
typedef ushort8 shorts16;

// And for one with `stored` elements.
#if STORED_BYTES == 2
typedef shorts2 elements2;
typedef shorts4 elements4;
typedef shorts8 elements8;
typedef shorts16 elements16;
#else
typedef bytes4 elements4;
typedef bytes8 elements8;
typedef bytes16 elements16;
#endif
