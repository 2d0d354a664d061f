// The second stage of split-K: adds the slices' partial sums in a fixed order, so that the result
// is the same on every run, and applies alpha and beta.
//
// A work-group is `width` consecutive elements wide. Its work-items form teams of that
// width, which each add every teams-th slice; the first team then adds the teams' totals.

#define MAX_GROUP_SIZE 256

kernel void gemm_reduce(const int m, const int n, const number alpha, const number beta, global stored* c,
                        const long offset_c, const int ldc, const long stride_c, const global number* restrict partial,
                        const int slices, const int width) {
  local number totals[MAX_GROUP_SIZE];
  const Epilogue epilogue = {alpha, beta};
  const uint id = get_local_id(0), teams = (uint)get_local_size(0) / width;
  const uint team = id / width;
  const uint elements = m * n, groups_per_matrix = (elements + width - 1) / width;
  const uint batch = (uint)get_group_id(0) / groups_per_matrix;
  const uint element = ((uint)get_group_id(0) - batch * groups_per_matrix) * width + id - team * width;

  number sum = ZERO;
  if (element < elements) {
    partial += (long)batch * slices * elements + element;
#pragma unroll 8
    for (uint slice = team; slice < slices; slice += teams) sum += partial[(long)slice * elements];
  }
  totals[id] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (team == 0 && element < elements) {
    for (uint other = 1; other < teams; ++other) sum += totals[other * width + id];
    store_element(epilogue, c + offset_c + batch * stride_c + (long)(element / m) * ldc + element % m, sum);
  }
}
