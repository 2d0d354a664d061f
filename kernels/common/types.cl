// The number types of a kernel, chosen by PRECISION_<NAME>.
//   stored  an element in global memory
//   number  what arithmetic works on: float for the 16-bit types, a pair for the complex ones
//   real    one component of a number
// The 16-bit types are converted with core functions, so they need no extension.

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
// OpenCL C 1.1 has no static functions.
#if __OPENCL_C_VERSION__ >= 120
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE __attribute__((always_inline))
#endif
#define UNROLL _Pragma("unroll")

// Oclgrind, which compiles to SPIR, cannot run an inlined function that has restricted pointers.
#ifdef __SPIR__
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

#if defined(PRECISION_F16) && defined(__NV_CL_C_VERSION)
// NVIDIA's compiler would take the portable form below through the stack.
#define STORED_BYTES 2
typedef ushort stored;
INLINE number widen(stored bits) {
  number value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}
INLINE stored narrow(number value) {
  stored bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}
#elif defined(PRECISION_F16)
#define STORED_BYTES 2
typedef ushort stored;
INLINE number widen(stored bits) { return vload_half(0, (const private half*)&bits); }
INLINE stored narrow(number value) {
  stored bits;
  vstore_half_rte(value, 0, (private half*)&bits);
  return bits;
}
#elif defined(PRECISION_BF16)
#define STORED_BYTES 2
typedef ushort stored;
INLINE number widen(stored bits) { return as_float((uint)bits << 16); }
INLINE stored narrow(number value) {
  const uint bits = as_uint(value);
  return isnan(value) ? (stored)0x7fc0 : (stored)((bits + 0x7fff + ((bits >> 16) & 1)) >> 16);
}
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
