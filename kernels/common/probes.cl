// Each probe uses a feature the way the kernels do, and writes 1 where the outcome is right.

#if defined(PROBE_ASYNC_COPY)
kernel void probe(global int* verdicts) {
  local int4 tile[64];
  const int id = get_local_id(0);
  verdicts[id] = id + 7;
  tile[id] = tile[id + 32] = (int4)(-1);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  ASYNC_COPY_IF(16, tile + id, verdicts + 4 * (id % 8), id < 8);
  ASYNC_COPY_OR_ZERO(4, tile + 32 + id, verdicts + id, id < 8);
  ASYNC_COMMIT();
  ASYNC_WAIT(0);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  verdicts[id] = tile[id].y == (id < 8 ? 4 * id + 8 : -1) && tile[32 + id].x == (id < 8 ? id + 7 : 0);
}

#elif defined(PROBE_LOCAL_KB)
// The driver reports 48 KB of local memory, yet grants static arrays all that the hardware has.
kernel void probe(global int* verdicts) {
  local int cells[PROBE_LOCAL_KB * 256];
  const int id = get_local_id(0);
  for (int i = id; i < PROBE_LOCAL_KB * 256; i += 32) cells[i] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  int right = 1;
  for (int i = 31 - id; i < PROBE_LOCAL_KB * 256; i += 32) right &= cells[i] == i;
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

#elif defined(PROBE_REGISTER_LIMIT)
// What is probed is the compiler option.
kernel void probe(global int* verdicts) { verdicts[get_local_id(0)] = 1; }
#endif
