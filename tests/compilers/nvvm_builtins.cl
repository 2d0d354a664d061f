// OpenCL's functions, for scripts/nvidia-compiler: the optimizer has to see through some, and the assembler needs all.

#define BUILTIN static inline __attribute__((overloadable, always_inline))
#define EXTREMES_OF(type)                                     \
  BUILTIN type lesser(type a, type b) { return a < b ? a : b; } \
  BUILTIN type greater(type a, type b) { return a > b ? a : b; }
EXTREMES_OF(int)
EXTREMES_OF(uint)
EXTREMES_OF(long)
EXTREMES_OF(ulong)
#define min lesser
#define max greater
#define clamp(x, least, most) min(max(x, least), most)

BUILTIN uint side_by_side(ushort high, ushort low) { return (uint)high << 16 | low; }
BUILTIN ulong side_by_side(uint high, uint low) { return (ulong)high << 32 | low; }
#define upsample side_by_side
#define mul_hi(a, b) ((uint)((ulong)(a) * (b) >> 32))

#define get_local_id(axis) ((size_t)__nvvm_read_ptx_sreg_tid_x())
#define get_local_size(axis) ((size_t)__nvvm_read_ptx_sreg_ntid_x())
#define get_group_id(axis) ((size_t)__nvvm_read_ptx_sreg_ctaid_x())
#define get_num_groups(axis) ((size_t)__nvvm_read_ptx_sreg_nctaid_x())
#define get_global_id(axis) (get_group_id(0) * get_local_size(0) + get_local_id(0))
#define barrier(flags) __syncthreads()

BUILTIN int incremented(volatile global int* counter) {
  int before;
  asm volatile("atom.global.add.s32 %0, [%1], 1;" : "=r"(before) : "l"(counter) : "memory");
  return before;
}
#define atomic_inc incremented

BUILTIN float greater_number(float a, float b) { return __nvvm_fmax_f(a, b); }
BUILTIN float2 greater_number(float2 a, float2 b) { return (float2)(greater_number(a.x, b.x), greater_number(a.y, b.y)); }
#define fmax greater_number
#define fma __builtin_fmaf
#define exp(x) __nvvm_ex2_approx_f(M_LOG2E_F * (x))
#define isnan __builtin_isnan

// Only quantized weights use it in the programs that are assembled.
#define vload2(index, pairs) ((ushort2)((pairs)[2 * (index)], (pairs)[2 * (index) + 1]))
