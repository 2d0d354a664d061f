// GEMM for GPUs. A work-group of GROUP_M x GROUP_N work-items owns a tile of C, and each work-item
// keeps ITEM_M x ITEM_N of its sums in registers. The group steps through k in panels DEPTH deep,
// which it stages in local memory:
//   ASYNC = 0  through registers, in 1 or 2 STAGES; plain OpenCL C 1.2
//   ASYNC = 1  with asynchronous copies, STAGES - 1 panels ahead
//   ASYNC = 2  likewise, but lines along k stay so, and are copied and read in vectors along k
// A work-item's rows and columns come in vectors of VECTOR_M and VECTOR_N, interleaved with its
// neighbours', so that local reads are wide and free of bank conflicts. LANES_M consecutive
// work-items lie along m, which shapes the part of the tile that one wavefront reads.
//
// The last panel is the only one that can be ragged. It is taken first, so the loop never checks k.

#define A_PANEL ((KEEPS(A_ALONG_K) ? A_TILE : DEPTH) * A_PITCH)
#define B_PANEL ((KEEPS(B_ALONG_K) ? B_TILE : DEPTH) * B_PITCH)

typedef union {
  JOIN(bytes, VECTOR_M_BYTES) whole;
  number part[VECTOR_M];
} VectorM;

typedef union {
  JOIN(bytes, VECTOR_N_BYTES) whole;
  number part[VECTOR_N];
} VectorN;

typedef JOIN(ELEMENTS_C, C_STORE_BYTES) C_Whole;
typedef union {
  C_Whole whole;
  stored_C part[VECTOR_M];
} C_Vector;

#define VECTOR_K (16 / NUMBER_BYTES)
typedef union {
  bytes16 whole;
  number part[VECTOR_K];
} VectorK;

// The panels point at this work-item's first row and first column.
INLINE void multiply_panels(number sums[ITEM_N][ITEM_M], const local number* a_panel, const local number* b_panel) {
#if KEEPS(A_ALONG_K)
  VectorK a_lines[ITEM_M];
#endif
#if KEEPS(B_ALONG_K)
  VectorK b_lines[ITEM_N];
#endif
  UNROLL for (int p = 0; p < DEPTH; ++p) {
    VectorM rows[ITEM_M / VECTOR_M];
    VectorN columns[ITEM_N / VECTOR_N];
    UNROLL for (int i = 0; i < ITEM_M / VECTOR_M; ++i) {
#if KEEPS(A_ALONG_K)
      if (p % VECTOR_K == 0) a_lines[i].whole = *(const local bytes16*)(a_panel + i * GROUP_M * A_PITCH + p);
      rows[i].part[0] = a_lines[i].part[p % VECTOR_K];
#else
      rows[i].whole = *(const local JOIN(bytes, VECTOR_M_BYTES)*)(a_panel + p * A_PITCH + i * GROUP_M * VECTOR_M);
#endif
    }
    UNROLL for (int j = 0; j < ITEM_N / VECTOR_N; ++j) {
#if KEEPS(B_ALONG_K)
      if (p % VECTOR_K == 0) b_lines[j].whole = *(const local bytes16*)(b_panel + j * GROUP_N * B_PITCH + p);
      columns[j].part[0] = b_lines[j].part[p % VECTOR_K];
#else
      columns[j].whole = *(const local JOIN(bytes, VECTOR_N_BYTES)*)(b_panel + p * B_PITCH + j * GROUP_N * VECTOR_N);
#endif
    }
    UNROLL for (int j = 0; j < ITEM_N; ++j) {
      UNROLL for (int step = 0; step < ITEM_M; ++step) {
        // Going back and forth lets each product reuse an operand of the one before.
        const int i = j % 2 ? ITEM_M - 1 - step : step;
        sums[j][i] = multiply_add(conjugate_if(CONJUGATE_A, rows[i / VECTOR_M].part[i % VECTOR_M]),
                                  conjugate_if(CONJUGATE_B, columns[j / VECTOR_N].part[j % VECTOR_N]), sums[j][i]);
      }
    }
  }
}

#define FOR_EACH_VECTOR(action)                                                     \
  UNROLL for (int j = 0; j < ITEM_N; ++j) {                                         \
    const int column = j / VECTOR_N * GROUP_N * VECTOR_N + j % VECTOR_N;            \
    UNROLL for (int i = 0; i < ITEM_M; i += VECTOR_M) {                             \
      const int row = i * GROUP_M;                                                  \
      if (column < columns && row < rows) {                                         \
        action;                                                                     \
      }                                                                             \
    }                                                                               \
  }
#define FOR_EACH_PART UNROLL for (int e = 0; e < VECTOR_M; ++e)

// `rows` and `columns` count from this work-item's first element to the edges of C.
INLINE void store_partial(number sums[ITEM_N][ITEM_M], global number* first, int pitch, int rows, int columns) {
  FOR_EACH_VECTOR(VectorM vector; FOR_EACH_PART vector.part[e] = sums[j][i + e];
                  *(global JOIN(bytes, VECTOR_M_BYTES)*)(first + column * pitch + row) = vector.whole)
}

INLINE void store_vectors(number sums[ITEM_N][ITEM_M], Epilogue epilogue, int rows, int columns) {
  FOR_EACH_VECTOR(global C_Whole* target = (global C_Whole*)element_of(at(epilogue, row, column));
                  C_Vector vector; vector.whole = reads_c(epilogue) ? *target : (C_Whole)(0);
                  FOR_EACH_PART vector.part[e] = narrow_C(finished(at(epilogue, row + e, column), sums[j][i + e], widen_C(vector.part[e])));
                  *target = vector.whole)
}

// Where C is not aligned, one column of each work-item at a time passes through local memory, so that neighbouring
// work-items store neighbouring elements. `epilogue`, `rows` and `columns` are the whole tile's.
#define EXCHANGES (VECTOR_M > 1 && GROUP_N <= STAGES * DEPTH)
INLINE void store_exchanged(number sums[ITEM_N][ITEM_M], local number* exchange, int my_row, int my_column,
                            Epilogue epilogue, int rows, int columns) {
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL for (int j = 0; j < ITEM_N; ++j) {
    UNROLL for (int i = 0; i < ITEM_M; i += VECTOR_M) {
      VectorM vector;
      FOR_EACH_PART vector.part[e] = sums[j][i + e];
      *(local JOIN(bytes, VECTOR_M_BYTES)*)(exchange + my_column / VECTOR_N * A_PITCH + my_row + i * GROUP_M) = vector.whole;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
    for (uint index = get_local_id(0); index < GROUP_N * A_TILE; index += GROUP_SIZE) {
      const int row = index % A_TILE, line = index / A_TILE;
      const int column = (j / VECTOR_N * GROUP_N + line) * VECTOR_N + j % VECTOR_N;
      if (row < rows && column < columns) store_element(at(epilogue, row, column), exchange[line * A_PITCH + row]);
    }
    // Without the last of these, PoCL lets the first work-item's branches decide for all.
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

INLINE void store_elements(number sums[ITEM_N][ITEM_M], Epilogue epilogue, int rows, int columns) {
  FOR_EACH_VECTOR(FOR_EACH_PART if (row + e < rows) store_element(at(epilogue, row + e, column), sums[j][i + e]))
}

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void gemm_tiled(GEMM_ARGUMENTS HANDOFF_ARGUMENTS) {
  DECLARE_HANDOFF
  local number a_panels[STAGES * A_PANEL] __attribute__((aligned(16)));
  local number b_panels[STAGES * B_PANEL] __attribute__((aligned(16)));

  const uint id = get_local_id(0);
  const WorkTile work = WORK_TILE(get_group_id(0), A_TILE, B_TILE);
  const int my_row = (id % LANES_M + id / (LANES_M * GROUP_N) * LANES_M) * VECTOR_M;
  const int my_column = id / LANES_M % GROUP_N * VECTOR_N;
  const int a_width = call.m - work.row, b_width = call.n - work.column;

  const Loader a_loader = LOADER_OF_A(work, a_width), b_loader = LOADER_OF_B(work, b_width);
  Share a_share = share_of(a_loader, A_TILE, A_LOAD, A_LANES, A_PITCH), b_share = share_of(b_loader, B_TILE, B_LOAD, B_LANES, B_PITCH);
  const View view = VIEW_OF(work);
  Line lines[MOST_LOADS];
  find_lines(lines, &view, A_VIEWED ? a_share : b_share);

  const int full_panels = max(work.depth - 1, 0) / DEPTH;
  const int last_k = full_panels * DEPTH, last_depth = work.depth - last_k;

  number sums[ITEM_N][ITEM_M];
  UNROLL for (int j = 0; j < ITEM_N; ++j) {
    UNROLL for (int i = 0; i < ITEM_M; ++i) sums[j][i] = ZERO;
  }

#if ASYNC
  copy_ragged_panel(a_panels, ahead(a_share, last_k), &view, lines, last_depth);
  copy_ragged_panel(b_panels, ahead(b_share, last_k), &view, lines, last_depth);
  ASYNC_COMMIT();
  UNROLL for (int stage = 1; stage < STAGES - 1; ++stage) {
    if (stage <= full_panels) {
      copy_panel(a_panels + stage * A_PANEL, a_share, &view, lines, true, 0, 1);
      copy_panel(b_panels + stage * B_PANEL, b_share, &view, lines, true, 0, 1);
    }
    ASYNC_COMMIT();
    advance(&a_share);
    advance(&b_share);
  }
  int ready = 0, vacant = STAGES - 1;
#pragma unroll 1
  for (int left = full_panels; left >= 0; --left) {
    ASYNC_WAIT(STAGES - 2);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (left >= STAGES - 1) {
      copy_panel(a_panels + vacant * A_PANEL, a_share, &view, lines, true, 0, 1);
      copy_panel(b_panels + vacant * B_PANEL, b_share, &view, lines, true, 0, 1);
    }
    ASYNC_COMMIT();
    advance(&a_share);
    advance(&b_share);
    multiply_panels(sums, a_panels + ready * A_PANEL + my_row * (KEEPS(A_ALONG_K) ? A_PITCH : 1),
                    b_panels + ready * B_PANEL + my_column * (KEEPS(B_ALONG_K) ? B_PITCH : 1));
    vacant = ready;
    ready = ready == STAGES - 1 ? 0 : ready + 1;
  }
#else
  Fetched a_vectors[MOST_LOADS], b_vectors[MOST_LOADS];
  fetch_panel(a_vectors, ahead(a_share, last_k), &view, lines, last_depth);
  fetch_panel(b_vectors, ahead(b_share, last_k), &view, lines, last_depth);
#pragma unroll 1
  for (int left = full_panels; left >= 0; --left) {
    const int stage = left % STAGES;
    if (STAGES == 1) barrier(CLK_LOCAL_MEM_FENCE);
    put_panel(a_panels + stage * A_PANEL, a_share, a_vectors);
    put_panel(b_panels + stage * B_PANEL, b_share, b_vectors);
    barrier(CLK_LOCAL_MEM_FENCE);
    // After the last panel nothing lies in the depth, so nothing is read.
    const int next_depth = left > 0 ? DEPTH : 0;
    fetch_panel(a_vectors, a_share, &view, lines, next_depth);
    fetch_panel(b_vectors, b_share, &view, lines, next_depth);
    advance(&a_share);
    advance(&b_share);
    multiply_panels(sums, a_panels + stage * A_PANEL + my_row, b_panels + stage * B_PANEL + my_column);
  }
#endif

  DECLARE_EPILOGUE(work)
  const int rows = a_width - my_row, columns = b_width - my_column;
  if (work.slot >= 0) {
    const int pitch = slot_pitch(call.m, A_TILE);
    store_partial(sums, SLOT(A_TILE, B_TILE) + my_column * pitch + my_row, pitch, rows, columns);
  } else if (C_IS_ALIGNED(work.batch, VECTOR_M)) {
    store_vectors(sums, at(epilogue, my_row, my_column), rows, columns);
  } else {
#if EXCHANGES
    store_exchanged(sums, a_panels, my_row, my_column, epilogue, a_width, b_width);
#else
    store_elements(sums, at(epilogue, my_row, my_column), rows, columns);
#endif
  }
  FINISH_SLICE(A_TILE, B_TILE)
}
