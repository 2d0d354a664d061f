// Passes results from one work-group to another within a launch, which OpenCL 1.2 does not promise to work. The
// counters belong to the launcher: they are all 0 when a kernel starts, and it must leave them so.

// A wait of many seconds can only be a fault, which then ends the kernel rather than hang the device.
#define MOST_TRIES (1 << 26)
#ifdef __NV_CL_C_VERSION
#define DEVICE_FENCE() asm volatile("fence.acq_rel.gpu;" ::: "memory")
#define ABANDON() asm volatile("trap;")
#else
#define DEVICE_FENCE() mem_fence(CLK_GLOBAL_MEM_FENCE)
#define ABANDON()
#endif

// A whole group calls this. It gets the counter's old value, and whoever sees the new one sees all that it has written.
INLINE int take_number(volatile global int* counter, local int* number) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    DEVICE_FENCE();
    *number = atomic_inc(counter);
    DEVICE_FENCE();
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return *number;
}

// Only for a count that groups which have already started will reach, as others may never start while this one waits.
INLINE int await_count(volatile global int* counter, int count) {
  int seen = *counter;
  for (int tries = 0; seen < count; seen = *counter) {
    if (++tries == MOST_TRIES) ABANDON();
  }
  DEVICE_FENCE();
  return seen;
}

// Each word arrives with a tag in one store, so no fence is needed. That is several times quicker than a count.
INLINE void post_tagged(volatile global ulong* box, uint word, uint tag) { *box = upsample(tag, word); }
INLINE uint await_tagged(volatile global ulong* box, uint tag) {
  ulong tagged = *box;
  for (int tries = 0; tagged >> 32 != tag; tagged = *box) {
    if (++tries == MOST_TRIES) ABANDON();
  }
  return (uint)tagged;
}
