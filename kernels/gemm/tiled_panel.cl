// How tiled.cl keeps a panel in local memory: as [k][tile + padding], unless it KEEPS its lines along k as
// [tile][DEPTH + padding]. Other lines along k are transposed on the way. Only a few elements of each are taken at a
// time, which together with the padding spreads the writes over all banks.

#define KEEPS(along_k) (ASYNC == 2 && (along_k))

INLINE int target_of(Share share, int load) {
  const int line = share.first.line + lines_to(share, load), place = share.first.place + places_to(share, load);
  return share.first.along_k && !KEEPS(true) ? place * share.pitch + line : line * share.pitch + place;
}

// Without asynchronous copies, a panel passes through registers while the one before it is multiplied.
INLINE void fetch_panel(Fetched vectors[MOST_LOADS], Share share, const View* view, const Line lines[MOST_LOADS], int depth) {
  UNROLL for (int load = 0; load < MOST_LOADS; ++load) {
    if (has_load(share, load)) vectors[load] = fetch(loader_of(share, load), view, lines[load], share.vector, depth);
  }
}

INLINE number element_in(Fetched vector, int element_bytes, int e) {
#ifdef widen_short
  if (element_bytes == 2) return widen_short((ushort)(vector.word[e / 2] >> e % 2 * 16));
#endif
#if NUMBER_BYTES == 4
  return as_float(vector.word[e]);
#elif NUMBER_BYTES == 16
  return as_double2((uint4)(vector.word[0], vector.word[1], vector.word[2], vector.word[3]));
#elif COMPLEX
  return as_float2((uint2)(vector.word[2 * e], vector.word[2 * e + 1]));
#else
  return as_double((uint2)(vector.word[2 * e], vector.word[2 * e + 1]));
#endif
}

INLINE void put_panel(local number* panel, Share share, const Fetched vectors[MOST_LOADS]) {
  const int step = share.first.along_k ? share.pitch : 1;
  UNROLL for (int load = 0; load < MOST_LOADS; ++load) {
    if (!has_load(share, load)) continue;
    local number* target = panel + target_of(share, load);
    UNROLL for (int e = 0; e < 16 / NUMBER_BYTES; ++e) {
      if (e < share.vector) target[e * step] = element_in(vectors[load], share.first.element_bytes, e);
    }
  }
}
