// NVIDIA's asynchronous copies from global to local memory, which bypass the registers.
// Copies are committed in groups; ASYNC_WAIT(n) returns when at most n groups are still under way.

#define LOCAL_ADDRESS(pointer) ((uint)(size_t)(pointer))

// Only 16-byte copies may skip the first-level cache.
#define ASYNC_OPCODE_4 "cp.async.ca.shared.global.L2::128B"
#define ASYNC_OPCODE_8 ASYNC_OPCODE_4
#define ASYNC_OPCODE_16 "cp.async.cg.shared.global.L2::128B"

// Leaves the target as it is unless `wanted`.
#define ASYNC_COPY_IF(bytes, target, source, wanted)                                                       \
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p " JOIN(ASYNC_OPCODE_, bytes) " [%0], [%1], " TEXT( \
      bytes) "; }" ::"r"(LOCAL_ADDRESS(target)),                                                           \
               "l"(source), "r"((int)(wanted)))

// The same, but it fills the target with zeros unless the source `exists`.
#define ASYNC_COPY_OR_ZERO_IF(bytes, target, source, exists, wanted)                                       \
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %3, 0; @p " JOIN(ASYNC_OPCODE_, bytes) " [%0], [%1], " TEXT( \
      bytes) ", %2; }" ::"r"(LOCAL_ADDRESS(target)),                                                       \
               "l"(source), "r"((exists) ? bytes : 0), "r"((int)(wanted)))

// Copies the first `count` of 16 bytes, and fills up with zeros.
#define ASYNC_COPY_SOME(target, source, count) \
  asm volatile(ASYNC_OPCODE_16 " [%0], [%1], 16, %2;" ::"r"(LOCAL_ADDRESS(target)), "l"(source), "r"(count))

// first + ld * bytes, as one instruction that the compiler cannot hoist: a hoisted offset for each
// line would cost two registers that the sums need.
INLINE const global uchar* line_address(const global uchar* first, int ld, int bytes) {
  if (bytes == 0) return first;
  const global uchar* line;
  asm("mad.wide.s32 %0, %1, %2, %3;" : "=l"(line) : "r"(ld), "r"(bytes), "l"(first));
  return line;
}

// Keeps the compiler from taking a sum apart, to regroup its terms with those of another.
INLINE uint as_one_term(uint sum) {
  asm("" : "+r"(sum));
  return sum;
}

#define ASYNC_COMMIT() asm volatile("cp.async.commit_group;" ::: "memory")
#define ASYNC_WAIT(groups) asm volatile("cp.async.wait_group %0;" ::"n"(groups) : "memory")
