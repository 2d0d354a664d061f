// OpenCL's functions that the optimizer has to see through, for scripts/nvidia-optimizer. The others stay calls.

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
