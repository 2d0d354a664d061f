// Copies a tile between global and local memory, where the stages' own accesses would be too scattered.

#define READ_POINTS (CHIRPS_IN ? HALF : IN_POINTS)

#if LANES > 1
// Vectors are filled from whole runs of memory where the lanes, or each lane's points, lie side by side.

#define POINTS_AT_ONCE (LANES / 2)

#define IN_AT(line, point) in_address(pass, line, in_position(pass, line, point))
#define OUT_AT(line, point) out_address(pass, line, out_position(pass, line, point))

INLINE void stage_in(const Pass* pass, local value* tile) {
  uint point = 0;
#if READS == AS_COMPLEX && !(SPLIT && CHIRPS_IN)
  const uint present = CHIRPS_IN ? pass->length : IN_POINTS;
  if (pass->lines == LANES && IN_AT(LANES - 1, 0) - IN_AT(0, 0) == 2 * (LANES - 1)) {
    for (; point < present; ++point) {
      const part first = LOAD_PART(0, IN_AT(0, point)), second = LOAD_PART(1, IN_AT(0, point));
      tile[point] = pair((part)(first.even, second.even), (part)(first.odd, second.odd));
    }
  } else if (IN_AT(0, 1) - IN_AT(0, 0) == 2) {
    for (; point + POINTS_AT_ONCE <= present; point += POINTS_AT_ONCE) {
      part rows[LANES];
      UNROLL for (uint lane = 0; lane < LANES; ++lane) rows[lane] = LOAD_PART(0, IN_AT(lane, 0) + 2 * point);
      TRANSPOSE(part, rows, LANES)
      UNROLL for (uint i = 0; i < POINTS_AT_ONCE; ++i) tile[point + i] = pair(rows[2 * i], rows[2 * i + 1]);
    }
  }
#endif
  for (; point < READ_POINTS; ++point) tile[point] = read_value(pass, 0, point);
}

INLINE void stage_out(const Pass* pass, const local value* tile) {
  uint point = 0;
  const uint wanted = !CHIRPS_OUT ? OUT_POINTS : SPLIT ? HALF : pass->length;
#if WRITES == AS_COMPLEX && !(SPLIT && CHIRPS_OUT)
  if (pass->lines == LANES && OUT_AT(LANES - 1, 0) - OUT_AT(0, 0) == 2 * (LANES - 1)) {
    for (; point < wanted; ++point) {
      const value v = staged_output(pass, tile, point);
      part first = 0, second = 0;
      first.even = v.x.lo;
      first.odd = v.y.lo;
      second.even = v.x.hi;
      second.odd = v.y.hi;
      STORE_PART(first, 0, OUT_AT(0, point));
      STORE_PART(second, 1, OUT_AT(0, point));
    }
  } else if (OUT_AT(0, 1) - OUT_AT(0, 0) == 2) {
    for (; point + POINTS_AT_ONCE <= wanted; point += POINTS_AT_ONCE) {
      part rows[LANES];
      UNROLL for (uint i = 0; i < POINTS_AT_ONCE; ++i) {
        const value v = staged_output(pass, tile, point + i);
        rows[2 * i] = v.x;
        rows[2 * i + 1] = v.y;
      }
      TRANSPOSE(part, rows, LANES)
      // Lanes past the end write the last line again, with the same values.
      UNROLL for (uint lane = 0; lane < LANES; ++lane) STORE_PART(rows[lane], 0, OUT_AT(lane, 0) + 2 * point);
    }
  }
#endif
  for (; point < wanted; ++point) write_value(pass, 0, point, staged_output(pass, tile, point));
}

#else
// Neighbouring work-items take points that are neighbours in global memory.

#if GROUP_SIZE > 1
#define UNROLL_IN_GROUP UNROLL
#else
#define UNROLL_IN_GROUP
#endif

#define FOR_OWN_POINTS(points, across, action)                                             \
  UNROLL_IN_GROUP for (uint first = 0; first < TILE * points; first += GROUP_SIZE) {      \
    const uint index = first + get_local_id(0);                                            \
    const uint line = across ? index % TILE : index / points;                              \
    const uint point = across ? index / TILE : index % points;                             \
    if (index < TILE * points && line < pass->lines) action;                               \
  }

INLINE void stage_in(const Pass* pass, local value* tile) {
#if STAGED_IN && GROUP_SIZE > 1
  // All loads are under way before the first is needed.
  value held[(TILE * IN_POINTS + GROUP_SIZE - 1) / GROUP_SIZE];
  FOR_OWN_POINTS(READ_POINTS, IN_ACROSS, held[first / GROUP_SIZE] = read_value(pass, line, point))
  FOR_OWN_POINTS(READ_POINTS, IN_ACROSS, tile[line * PITCH + padded(point)] = held[first / GROUP_SIZE])
#endif
}

INLINE void stage_out(const Pass* pass, const local value* tile) {
#if STAGED_OUT
  FOR_OWN_POINTS((CHIRPS_OUT ? HALF : OUT_POINTS), OUT_ACROSS,
                 write_value(pass, line, point, staged_output(pass, tile + line * PITCH, point)))
#endif
}
#endif
