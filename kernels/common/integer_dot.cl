// Adds the products of two signed 16-bit numbers with the lower two bytes of a word, or with its upper two.
INLINE int add_dot(int sum, uint shorts, uint bytes, bool upper) {
#ifdef __NV_CL_C_VERSION
  if (upper) {
    asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(shorts), "r"(bytes));
  } else {
    asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(shorts), "r"(bytes));
  }
  return sum;
#else
  const uchar2 pair = upper ? as_uchar4(bytes).hi : as_uchar4(bytes).lo;
  return sum + as_short2(shorts).x * pair.x + as_short2(shorts).y * pair.y;
#endif
}
