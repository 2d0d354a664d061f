// Each probe uses a feature the way the kernels do, and writes 1 where the outcome is right.

#if defined(PROBE_LOCAL_KB)
// The driver reports 48 KB of local memory, yet some grant static arrays all that the hardware has. That this compiles
// with the option which limits the registers shows that the driver knows it.
kernel void probe(global int* verdicts) {
  local int cells[PROBE_LOCAL_KB * 256] __attribute__((aligned(16)));
  const int id = get_local_id(0);
#pragma unroll 1
  for (int i = id; i < PROBE_LOCAL_KB * 256; i += 32) cells[i] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  int right = 1;
#pragma unroll 1
  for (int i = 31 - id; i < PROBE_LOCAL_KB * 256; i += 32) right &= cells[i] == i;
#if PROBE_HANDOFF
  DEVICE_FENCE();
#endif
#if PROBE_INTEGER_DOT
  right &= add_dot(id, 0xfffe0003, 0xff020000 | id, true) == id - 504;
#endif
#if PROBE_ASYNC_COPY
  local int4* tile = (local int4*)cells;
  verdicts[id] = id + 7;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  ASYNC_COPY_IF(16, tile + id, verdicts + 4 * (id % 8), id < 8);
  ASYNC_COPY_OR_ZERO_IF(4, tile + 32 + id, verdicts + id, id < 8, true);
  ASYNC_COMMIT();
  ASYNC_WAIT(0);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  right &= cells[4 * id + 1] == 4 * id + (id < 8 ? 8 : 1) && cells[128 + 4 * id] == (id < 8 ? id + 7 : 0);
#endif
  verdicts[id] = right;
}

#elif defined(PROBE_MATRIX)
// With all factors 2, each sum is 4 times the depth of the instruction.
kernel void probe(global int* verdicts) {
  local stored factors[256] __attribute__((aligned(16)));
  const int id = get_local_id(0);
  for (int i = id; i < 256; i += 32) factors[i] = narrow(2);
  SYNC_WARP();
  Block block;
#if STORED_BYTES == 2
  LOAD_BLOCK(block, factors + 8 * id, ".trans");
#else
  block.word[0] = block.word[1] = factors[id];
#endif
  number sums[4] = {0, 0, 0, 0};
  MATRIX_MULTIPLY_ADD(sums, block, block, 1);
  verdicts[id] = sums[0] == 4 * MATRIX_DEPTH && sums[3] == 4 * MATRIX_DEPTH;
}

#elif defined(PROBE_FAST_MATRIX)
// Whether the f64 instruction takes 16 cycles, as that many of f32's own would. Some GPUs of the same architecture
// take dozens of times as long. The best of several rounds counts, as the kernel may be interrupted.
kernel void probe(global int* verdicts) {
  enum { ROUNDS = 16, STEPS = 32, CHAINS = 8, MOST_CYCLES = 24 };
  const Block block = {{verdicts[0] + 2, verdicts[1] + 2}};
  double sums[CHAINS][4] = {{0}};
  uint least = UINT_MAX;
#pragma unroll 1
  for (int round = 0; round < ROUNDS; ++round) {
    uint start, end;
    asm volatile("mov.u32 %0, %%clock;" : "=r"(start));
#pragma unroll 1
    for (int step = 0; step < STEPS; ++step) {
      UNROLL for (int chain = 0; chain < CHAINS; ++chain) MATRIX_MULTIPLY_ADD(sums[chain], block, block, 1);
    }
    asm volatile("mov.u32 %0, %%clock;" : "=r"(end));
    least = min(least, end - start);
  }
  int right = least <= STEPS * CHAINS * MOST_CYCLES;
  UNROLL for (int chain = 0; chain < CHAINS; ++chain) right &= sums[chain][chain % 4] == ROUNDS * STEPS * 4 * MATRIX_DEPTH;
  SYNC_WARP();
  verdicts[get_local_id(0)] = right;
}

#elif defined(PROBE_WARPGROUP)
// TMA loads two lines of eight, 2s and 3s, into boxes of zeros at the end of local memory, which are multiplied. One has
// the host's map, and one the kernel's. Before CUDA 12.5 the strides of that count 16 bytes, and the second line then
// comes from the wrong place.
kernel __attribute__((reqd_work_group_size(128, 1, 1))) void probe(global int* verdicts, const TensorMap given) {
  TARGET_HOPPER();
  local uchar memory[LOCAL_BYTES] __attribute__((aligned(128)));
  const uint id = get_local_id(0), mbarrier = (uint)(size_t)memory + MAP_BYTES;
  const uint box = ((uint)(size_t)memory + LOCAL_BYTES - BOX_BYTES) / 1024 * 1024, other_box = box - BOX_BYTES;
  DECLARE_PARAMETER_ADDRESS(given_map, probe, 1);
  global uchar* map = (global uchar*)verdicts + 1024;
  global stored* line = (global stored*)(map + 1024);
  line[id] = narrow(id < 8 ? 2 : id < 16 ? 3 : 5);
  asm volatile("fence.proxy.async;" ::: "memory");
  if (id < 32) publish_map(map, (local uint*)memory, line, 8, 2, 8, 64, id);
  if (id == 0) INIT_MBARRIER(mbarrier, 1);
  FENCE_FOR_TMA();
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (id == 0) {
    ACQUIRE_MAP(map);
    ARRIVE_WITH_BYTES(mbarrier, 2 * BOX_BYTES);
    LOAD_BOX(box, map, 0, 0, 0, mbarrier, cache_policy(true));
    LOAD_BOX(other_box, given_map, line, 0, 0, mbarrier, cache_policy(true));
  }
  float sums[32];
  UNROLL for (int i = 0; i < 32; ++i) sums[i] = 1;
  await_mbarrier(mbarrier, 0);
  SYNC_WARP();
  WARPGROUP_BEGIN();
  WARPGROUP_MULTIPLY(sums, 1, 64, factor_descriptor(box, true), 1, factor_descriptor(other_box, true), 1)
  WARPGROUP_COMMIT();
  WARPGROUP_AWAIT(sums, 64);
  // Lanes 0 and 4 hold the first two sums of rows 0 and 1.
  const float2 corner = id == 0 ? (float2)(33, 49) : id == 4 ? (float2)(49, 73) : (float2)(1, 1);
  verdicts[id] = sums[0] == corner.x && sums[1] == corner.y && sums[31] == 1;
}

#endif
