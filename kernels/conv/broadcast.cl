// A convolution with few taps for each filter, as in a network's first layer, where filling a kernel's pipeline would
// take longer than the product. A work-item reads its WINDOWS straight from the images, an element at a time, and sums
// FILTERS results for each. The weights wait in local memory, from where all work-items read the same ones.

#if A_VIEWED
#define WINDOWED(for_a, for_b) for_a
#else
#define WINDOWED(for_a, for_b) for_b
#endif
#define WEIGHTED(for_a, for_b) WINDOWED(for_b, for_a)
#define TILE_M WINDOWED(GROUP_SIZE * WINDOWS, FILTERS)
#define TILE_N WEIGHTED(GROUP_SIZE * WINDOWS, FILTERS)

enum { AT_ONCE = 4, QUADS = FILTERS / 4 };

// Adds the products of so many taps, whose loads all start before the first is needed.
INLINE void add_taps(Quad sums[WINDOWS][QUADS], const View* view, const Line lines[WINDOWS], const local Step* taps, const local Quad* weights) {
  union {
    ViewVector whole;
    stored part;
  } pixels[AT_ONCE][WINDOWS];
  UNROLL for (int p = 0; p < AT_ONCE; ++p) {
    const Step step = taps[p];
    UNROLL for (int i = 0; i < WINDOWS; ++i) pixels[p][i].whole = load_vector(*view, lines[i], step);
  }
  UNROLL for (int p = 0; p < AT_ONCE; ++p) {
    UNROLL for (int q = 0; q < QUADS; ++q) {
      UNROLL for (int i = 0; i < WINDOWS; ++i) sums[i][q] += widen(pixels[p][i].part) * weights[p * QUADS + q];
    }
  }
}

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void conv_broadcast(GEMM_ARGUMENTS) {
  local Quad weights[DEPTH * QUADS];
  local Step taps[DEPTH];
  const int id = get_local_id(0);
  const WorkTile work = WORK_TILE(get_group_id(0), TILE_M, TILE_N);
  const int rows = min(call.m - work.row, TILE_M), columns = min(call.n - work.column, TILE_N);
  const View view = VIEW_OF(work);
  const global stored* filters = WEIGHTED(a + A_ORIGIN(work), b + B_ORIGIN(work));

  Line lines[WINDOWS];
  Quad sums[WINDOWS][QUADS];
  UNROLL for (int i = 0; i < WINDOWS; ++i) {
    lines[i] = TILE_LINE(id + i * GROUP_SIZE);
    UNROLL for (int q = 0; q < QUADS; ++q) sums[i][q] = 0;
  }
#pragma unroll 1
  for (int start = 0; start < work.depth; start += DEPTH) {
    const int depth = min(work.depth - start, (int)DEPTH), padded = (depth + AT_ONCE - 1) / AT_ONCE * AT_ONCE;
    for (int index = id; index < padded * FILTERS; index += GROUP_SIZE) {
      const int p = index / FILTERS, filter = index % FILTERS;
      const bool exists = p < depth && filter < WEIGHTED(rows, columns);
      ((local number*)weights)[index] = exists ? widen(filters[(long)filter * WEIGHTED(call.lda, call.ldb) + start + p]) : 0;
    }
    for (int p = id; p < padded; p += GROUP_SIZE) taps[p] = step_at(view, work.first_k + start + p, p < depth);
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (int p = 0; p < padded; p += AT_ONCE) add_taps(sums, &view, lines, taps + p, weights + p * QUADS);
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  DECLARE_EPILOGUE(work)
  const int pitch = slot_pitch(call.m, TILE_M);
#if A_VIEWED
  UNROLL for (int i = 0; i < WINDOWS; ++i) {
    const int row = id + i * GROUP_SIZE;
    UNROLL for (int q = 0; q < QUADS; ++q) {
      const number parts[4] = PARTS_OF(sums[i][q]);
      UNROLL for (int e = 0; e < 4; ++e) {
        if (row >= rows || 4 * q + e >= columns) continue;
        if (work.slot >= 0) {
          SLOT(TILE_M, TILE_N)[(4 * q + e) * pitch + row] = parts[e];
        } else {
          store_element(at(epilogue, row, 4 * q + e), parts[e]);
        }
      }
    }
  }
#else
  // A window's results are neighbours, so they pass through local memory to neighbouring work-items.
  local Quad exchange[GROUP_SIZE][QUADS | 1];
  UNROLL for (int i = 0; i < WINDOWS; ++i) {
    UNROLL for (int q = 0; q < QUADS; ++q) exchange[id][q] = sums[i][q];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (uint index = id; index < GROUP_SIZE * QUADS; index += GROUP_SIZE) {
      const int row = index % QUADS * 4, column = index / QUADS + i * GROUP_SIZE;
      const Quad quad = exchange[index / QUADS][index % QUADS];
      if (row >= rows || column >= columns) continue;
      if (work.slot >= 0) {
        *(global Quad*)(SLOT(TILE_M, TILE_N) + column * pitch + row) = quad;
      } else {
        store_quad_at_once(at(epilogue, row, column), quad, rows - row);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#endif
}
