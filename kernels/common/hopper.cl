// The instructions of NVIDIA's Hopper: TMA with its tensor maps and mbarriers, and warp-group products.
// Addresses in local memory are plain numbers here. For f16 and bf16.

// At the start of a kernel's body, this makes the driver compile for sm_90a.
#define TARGET_HOPPER() asm volatile(".target sm_90a\n")
#define FENCE_FOR_TMA() asm volatile("fence.proxy.async.shared::cta;" ::: "memory")

// Tells the compiler that all lanes have the value, so that what follows from it stays in uniform registers.
INLINE uint uniform_in_warp(uint value) {
  asm volatile("shfl.sync.idx.b32 %0, %0, 0, 31, 0xffffffff;" : "+r"(value));
  return value;
}

// True in one lane of a whole warp. Unlike a test of the lane's number, it lets the assembler start TMA without a loop.
INLINE bool is_elected(void) {
  uint elected;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }" : "=r"(elected));
  return elected;
}

// A barrier for one of the work-group's warp-groups.
#define SYNC_WARPGROUP(number) asm volatile("bar.sync %0, 128;" ::"r"(1 + (number)) : "memory")

// The same, which tells each work-item whether any has the condition.
INLINE bool any_in_warpgroup(bool condition, uint number) {
  uint any = condition;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; bar.red.or.pred p, %1, 128, p; selp.u32 %0, 1, 0, p; }" : "+r"(any) : "r"(1 + number) : "memory");
  return uniform_in_warp(any);
}

// A whole warp-group gives registers back to its work-group, or waits until it gets so many for each work-item.
#define GIVE_REGISTERS(left) asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(left))
#define TAKE_REGISTERS(count) asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(count))

// TMA moves boxes of lines that are 64 elements long, and swizzles their 16-byte chunks within 8 lines.
#define LINE_BYTES 128
#define BOX_BYTES (64 * LINE_BYTES)
#define MAP_BYTES 128

// OpenCL tells the host no addresses. So a map that tensor_map.cpp makes starts at address 0, and has two more
// dimensions, whose coordinates are the parts of the matrix's address. It arrives as a parameter. A box has to begin
// within the matrix: with such a map, one that lies wholly outside faults.
typedef struct {
  uint word[MAP_BYTES / 4];
} __attribute__((aligned(64))) TensorMap;
#define DECLARE_PARAMETER_ADDRESS(name, kernel_name, index) \
  const global uchar* name;                                 \
  asm volatile("cvta.param.u64 %0, " #kernel_name "_param_" #index ";" : "=l"(name))
#define PREFETCH_MAP(map) asm volatile("prefetch.tensormap [%0];" ::"l"((ulong)(map)) : "memory")

#define SET_FIELD(field, operands, ...) \
  asm volatile("tensormap.replace.tile." field " [%0], " operands ";" ::"r"(address), ##__VA_ARGS__ : "memory")
#define SET_WORD(field, operands, ...) SET_FIELD(field ".shared::cta.b1024.b32", operands, ##__VA_ARGS__)
#define SET_LONG(field, operands, ...) SET_FIELD(field ".shared::cta.b1024.b64", operands, ##__VA_ARGS__)
#define SET_DIMENSION(number, size, box)                \
  SET_WORD("global_dim", #number ", %1", "r"(size)); \
  SET_WORD("box_dim", #number ", %1", "r"(box));     \
  SET_WORD("element_stride", #number ", %1", "r"(1))

// Where only the kernel knows a matrix's size, or boxes may lie wholly outside it, a whole warp makes the map in `draft`,
// and publishes that at `map`. It starts at the matrix, whose address its users then give as 0.
INLINE void publish_map(global uchar* map, local uint* draft, const global stored* first, int length, int lines, long ld,
                        int box_lines, uint lane) {
  const uint address = (uint)(size_t)draft;
  draft[lane] = 0;
  SYNC_WARP();
  if (lane == 0) {
    SET_LONG("global_address", "%1", "l"((ulong)first));
    SET_WORD("rank", "3");
    SET_DIMENSION(0, length, 64);
    SET_DIMENSION(1, lines, box_lines);
    SET_DIMENSION(2, 1, 1);
    SET_DIMENSION(3, 1, 1);
    SET_LONG("global_stride", "0, %1", "l"(2 * ld));
    // 16-bit integers, a swizzle over 128 bytes, and zeros beyond the edges.
    SET_WORD("elemtype", "1");
    SET_WORD("swizzle_mode", "3");
  }
  SYNC_WARP();
  asm volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;" ::"l"(
                   (ulong)map), "r"(address) : "memory");
}
#define ACQUIRE_MAP(map) asm volatile("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"((ulong)(map)) : "memory")

// An mbarrier opens once it has had its arrivals and the bytes that they announced, and then starts over
// with the other parity.
#define INIT_MBARRIER(mbarrier, arrivals) asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(mbarrier), "r"(arrivals) : "memory")
#define ARRIVE(mbarrier) asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(mbarrier) : "memory")
#define ARRIVE_WITH_BYTES(mbarrier, bytes) \
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(mbarrier), "r"(bytes) : "memory")
// Arrives once this work-item's asynchronous copies so far have landed.
#define ARRIVE_AFTER_COPIES(mbarrier) asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(mbarrier) : "memory")

// A wait of seconds can only be a fault, which then ends the kernel rather than hang the device.
INLINE void await_mbarrier(uint mbarrier, uint parity) {
  asm volatile(
      "{ .reg .pred p; .reg .u32 tries;\n"
      "mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1; @p bra OPEN; mov.u32 tries, 0;\n"
      "AGAIN: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1; @p bra OPEN;\n"
      "add.u32 tries, tries, 1; setp.lt.u32 p, tries, 20000000; @p bra AGAIN; trap;\n"
      "OPEN: }" ::"r"(mbarrier), "r"(parity) : "memory");
}

// How the cache treats what is loaded. What is read only once should not displace what is read again.
// These are what createpolicy gives for evict_first and evict_normal. As constants they stay in uniform registers,
// without which the producer falls behind.
INLINE ulong cache_policy(bool is_read_once) { return is_read_once ? 0x12F0000000000000UL : 0x1000000000000000UL; }

#define COORDINATES(matrix, x, y) "r"(x), "r"(y), "r"((uint)(ulong)(matrix) / 16), "r"((uint)((ulong)(matrix) >> 32))
#define LOAD_BOX(target, map, matrix, x, y, mbarrier, policy)                                                    \
  asm volatile("cp.async.bulk.tensor.4d.shared::cluster.global.tile.mbarrier::complete_tx::bytes.L2::cache_hint" \
               " [%0], [%1, {%2, %3, %4, %5}], [%6], %7;" ::"r"(target), "l"((ulong)(map)), COORDINATES(matrix, x, y), \
               "r"(mbarrier), "l"(policy) : "memory")

#define STORE_BOX(source, map, matrix, x, y)                                                              \
  asm volatile("cp.async.bulk.tensor.4d.global.shared::cta.tile.bulk_group [%1, {%2, %3, %4, %5}], [%0];" :: \
                   "r"(source), "l"((ulong)(map)), COORDINATES(matrix, x, y) : "memory")
#define COMMIT_STORES() asm volatile("cp.async.bulk.commit_group;" ::: "memory")
// Returns when at most so many of this work-item's groups of stores have yet to read their boxes.
#define AWAIT_STORES(pending) asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(pending) : "memory")
// The reverse of LOAD_BLOCK.
#define STORE_BLOCK(row, words, order)                                                                      \
  asm volatile("stmatrix.sync.aligned.m8n8.x4" order ".shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row), "r"(words[0]), \
               "r"(words[1]), "r"(words[2]), "r"(words[3]) : "memory")

// Keeps the compiler from working out in advance what follows from the value.
INLINE uint opaque(uint value) {
  asm volatile("" : "+r"(value));
  return value;
}

INLINE uint from_lane(uint value, uint lane) {
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(value) : "r"(lane));
  return value;
}

// A ring needs no producer if the warp that is last to be done with a stage refills it. One lane of each has `counts`.
INLINE bool is_last_to_leave(uint counter, uint warps, bool counts) {
  uint earlier = 0;
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %3, 0; @p atom.shared.inc.u32 %0, [%1], %2; }"
               : "+r"(earlier) : "r"(counter), "r"(warps - 1), "r"((uint)counts) : "memory");
  return earlier == warps - 1;
}

// Describes a factor in consecutive boxes, by the half of a descriptor that varies. Across k, the next 64 elements are a
// box away. The other half says that groups of 8 lines are swizzled, and 1024 bytes apart.
INLINE uint factor_descriptor(uint address, bool along_k) { return (along_k ? 1 : BOX_BYTES / 16) << 16 | (address & 0x3ffff) >> 4; }
#define WHOLE_DESCRIPTOR(low) upsample(1U << 30 | 1024 / 16, (uint)(low))

#define REGISTERS_16 "%3, %4, %5, %6, %7, %8, %9, %10"
#define REGISTERS_32 REGISTERS_16 ", %11, %12, %13, %14, %15, %16, %17, %18"
#define REGISTERS_48 REGISTERS_32 ", %19, %20, %21, %22, %23, %24, %25, %26"
#define REGISTERS_64 REGISTERS_48 ", %27, %28, %29, %30, %31, %32, %33, %34"
#define REGISTERS_80 REGISTERS_64 ", %35, %36, %37, %38, %39, %40, %41, %42"
#define REGISTERS_96 REGISTERS_80 ", %43, %44, %45, %46, %47, %48, %49, %50"
#define REGISTERS_112 REGISTERS_96 ", %51, %52, %53, %54, %55, %56, %57, %58"
#define REGISTERS_128 REGISTERS_112 ", %59, %60, %61, %62, %63, %64, %65, %66"
#define REGISTERS_144 REGISTERS_128 ", %67, %68, %69, %70, %71, %72, %73, %74"
#define REGISTERS_160 REGISTERS_144 ", %75, %76, %77, %78, %79, %80, %81, %82"
#define REGISTERS_176 REGISTERS_160 ", %83, %84, %85, %86, %87, %88, %89, %90"
#define REGISTERS_192 REGISTERS_176 ", %91, %92, %93, %94, %95, %96, %97, %98"
#define REGISTERS_208 REGISTERS_192 ", %99, %100, %101, %102, %103, %104, %105, %106"
#define REGISTERS_224 REGISTERS_208 ", %107, %108, %109, %110, %111, %112, %113, %114"
#define REGISTERS_240 REGISTERS_224 ", %115, %116, %117, %118, %119, %120, %121, %122"
#define REGISTERS_256 REGISTERS_240 ", %123, %124, %125, %126, %127, %128, %129, %130"
#define SUMS_8(s, i) "+f"(s[i]), "+f"(s[i + 1]), "+f"(s[i + 2]), "+f"(s[i + 3]), "+f"(s[i + 4]), "+f"(s[i + 5]), "+f"(s[i + 6]), "+f"(s[i + 7])
#define SUMS_FOR_16(s) SUMS_8(s, 0)
#define SUMS_FOR_32(s) SUMS_FOR_16(s), SUMS_8(s, 8)
#define SUMS_FOR_48(s) SUMS_FOR_32(s), SUMS_8(s, 16)
#define SUMS_FOR_64(s) SUMS_FOR_48(s), SUMS_8(s, 24)
#define SUMS_FOR_80(s) SUMS_FOR_64(s), SUMS_8(s, 32)
#define SUMS_FOR_96(s) SUMS_FOR_80(s), SUMS_8(s, 40)
#define SUMS_FOR_112(s) SUMS_FOR_96(s), SUMS_8(s, 48)
#define SUMS_FOR_128(s) SUMS_FOR_112(s), SUMS_8(s, 56)
#define SUMS_FOR_144(s) SUMS_FOR_128(s), SUMS_8(s, 64)
#define SUMS_FOR_160(s) SUMS_FOR_144(s), SUMS_8(s, 72)
#define SUMS_FOR_176(s) SUMS_FOR_160(s), SUMS_8(s, 80)
#define SUMS_FOR_192(s) SUMS_FOR_176(s), SUMS_8(s, 88)
#define SUMS_FOR_208(s) SUMS_FOR_192(s), SUMS_8(s, 96)
#define SUMS_FOR_224(s) SUMS_FOR_208(s), SUMS_8(s, 104)
#define SUMS_FOR_240(s) SUMS_FOR_224(s), SUMS_8(s, 112)
#define SUMS_FOR_256(s) SUMS_FOR_240(s), SUMS_8(s, 120)
#define ACROSS_0 "1"
#define ACROSS_1 "0"

// A TF32 number takes the place of two 16-bit ones, and both factors must then lie along k.
#if TF32
#define PRODUCT_FORM "k8.f32.tf32.tf32"
#define ORIENTATIONS(left_along_k, right_along_k) ""
#else
#define PRODUCT_FORM "k16.f32." MATRIX_TYPE "." MATRIX_TYPE
#define ORIENTATIONS(left_along_k, right_along_k) ", " JOIN(ACROSS_, left_along_k) ", " JOIN(ACROSS_, right_along_k)
#endif

// Four warps start to multiply a 64 x 16 block by a 16 x `width` block. With `adding` that is added to their sums, and
// otherwise replaces them. Each warp has 16 of the 64 lines, laid out as in matrix.cl for each 8 of the width. The
// descriptors are outputs only so that they come first.
#define WARPGROUP_MULTIPLY(sums, adding, width, left, left_along_k, right, right_along_k)                              \
  {                                                                                                                    \
    ulong first = WHOLE_DESCRIPTOR(left), second = WHOLE_DESCRIPTOR(right);                                               \
    uint adds = adding;                                                                                                \
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; wgmma.mma_async.sync.aligned.m64n" TEXT(width) PRODUCT_FORM    \
                 " {" JOIN(REGISTERS_, width) "}, %0, %1, p, 1, 1" ORIENTATIONS(left_along_k, right_along_k) "; }"     \
                 : "+l"(first), "+l"(second), "+r"(adds), JOIN(SUMS_FOR_, width)(sums));                               \
  }
// The same with the left factor in a Block, which has to stay as it is until the product is awaited.
#define WARPGROUP_MULTIPLY_BLOCK(sums, width, left, right, right_along_k)                                                    \
  {                                                                                                                          \
    ulong near = as_ulong((uint2)((left).word[0], (left).word[1])), far = as_ulong((uint2)((left).word[2], (left).word[3])); \
    ulong second = WHOLE_DESCRIPTOR(right);                                                                                  \
    asm volatile("{ .reg .b32 w<4>; mov.b64 {w0, w1}, %0; mov.b64 {w2, w3}, %1; wgmma.mma_async.sync.aligned.m64n"          \
                 TEXT(width) PRODUCT_FORM " {" JOIN(REGISTERS_, width) "}, {w0, w1, w2, w3}, %2, 1, 1, 1, "                  \
                 JOIN(ACROSS_, right_along_k) "; }" : "+l"(near), "+l"(far), "+l"(second), JOIN(SUMS_FOR_, width)(sums));    \
  }
#define WARPGROUP_BEGIN() asm volatile("wgmma.fence.sync.aligned;" ::: "memory")
#define WARPGROUP_COMMIT() asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory")
#define WARPGROUP_AWAIT_ALL_BUT(pending) asm volatile("wgmma.wait_group.sync.aligned " #pending ";" ::: "memory")
// The sums are those that are then ready.
#define WARPGROUP_AWAIT_SUMS(sums, width, pending) \
  asm volatile("wgmma.wait_group.sync.aligned " #pending ";" : JOIN(SUMS_FOR_, width)(sums)::"memory")
#define WARPGROUP_AWAIT(sums, width) WARPGROUP_AWAIT_SUMS(sums, width, 0)
