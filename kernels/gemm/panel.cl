// How a group of GROUP_SIZE work-items shares out the loads of a panel, DEPTH deep. For A, A_LANES neighbours take
// neighbouring vectors of A_LOAD elements from a line, and the rest of the group takes the next lines. B is alike.

typedef struct {
  Loader first;  // at this work-item's first vector of the next panel
  int tile, vector, lanes;
  int pitch;  // of the panel's lines in local memory
} Share;

INLINE Share share_of(Loader loader, int tile, int vector, int lanes, int pitch) {
  const uint id = get_local_id(0);
  const Share share = {moved(loader, id / lanes, id % lanes * vector), tile, vector, lanes, pitch};
  return share;
}

INLINE int panel_lines(Share share) { return share.first.along_k ? share.tile : DEPTH; }
INLINE int line_length(Share share) { return share.first.along_k ? DEPTH : share.tile; }
INLINE int loads_in_line(Share share) { return line_length(share) / (share.vector * share.lanes); }
// At most MOST_LOADS. Loops go up to that, as some compilers unroll a function's loops before they inline it.
INLINE int loads_of(Share share) { return (panel_lines(share) * share.lanes + GROUP_SIZE - 1) / GROUP_SIZE * loads_in_line(share); }

// How far a load lies from the work-item's first, in lines and in elements.
INLINE int lines_to(Share share, int load) { return load / loads_in_line(share) * (GROUP_SIZE / share.lanes); }
INLINE int places_to(Share share, int load) { return load % loads_in_line(share) * share.lanes * share.vector; }
INLINE Loader loader_of(Share share, int load) { return moved(share.first, lines_to(share, load), places_to(share, load)); }

INLINE bool has_load(Share share, int load) {
  const bool fills_group = panel_lines(share) * share.lanes % GROUP_SIZE == 0;
  return load < loads_of(share) && (fills_group || share.first.line + lines_to(share, load) < panel_lines(share));
}

// A view's lines are worked out once for all panels.
INLINE void find_lines(Line lines[MOST_LOADS], const View* view, Share share) {
  UNROLL for (int load = 0; load < MOST_LOADS; ++load) lines[load] = viewed_line(view, loader_of(share, load));
}

INLINE Share ahead(Share share, int depth) {
  share.first = advanced(share.first, depth);
  return share;
}

// To the next panel. If a loop assigns a whole Share, NVIDIA's compiler may keep it in memory, constants and all.
INLINE void advance(Share* share) {
  const Loader next = advanced(share->first, DEPTH);
  share->first.element = next.element;
  share->first.panel_k = next.panel_k;
}

// The kernel says at which element of its panel in local memory a load's vector goes.
INLINE int target_of(Share share, int load);

#ifdef ASYNC_COMMIT
// What is not wanted becomes zero if it `fills`, and is otherwise left to chance.
INLINE void copy_async(local uchar* target, const global uchar* source, int bytes, bool wanted, bool fills) {
  // No asynchronous copy is as short as this.
  if (bytes == 2) *(local bytes2*)target = wanted ? *(const global bytes2*)source : 0;
  if (bytes == 4 && fills) ASYNC_COPY_OR_ZERO_IF(4, target, source, wanted, true);
  if (bytes == 8 && fills) ASYNC_COPY_OR_ZERO_IF(8, target, source, wanted, true);
  if (bytes == 16 && fills) ASYNC_COPY_OR_ZERO_IF(16, target, source, wanted, true);
  if (bytes == 4 && !fills) ASYNC_COPY_IF(4, target, source, wanted);
  if (bytes == 8 && !fills) ASYNC_COPY_IF(8, target, source, wanted);
  if (bytes == 16 && !fills) ASYNC_COPY_IF(16, target, source, wanted);
}

// For the one panel that may end at a `depth` before DEPTH.
INLINE void copy_ragged_panel(local stored* panel, Share share, const View* view, const Line lines[MOST_LOADS], int depth) {
  UNROLL for (int load = 0; load < MOST_LOADS; ++load) {
    if (!has_load(share, load)) continue;
    const Loader own = loader_of(share, load);
    local uchar* target = (local uchar*)(panel + target_of(share, load));
    const bool exists = into_depth(own) < depth;
    if (own.is_viewed) {
      copy_vector(target, *view, lines[load], viewed_step(view, own, exists), true);
    } else {
      copy_async(target, own.element, share.vector * STORED_BYTES, is_in_tile(own) && exists, true);
    }
  }
}

// Starts one of so many parts of the copies of a whole panel, if that `exists`.
INLINE void copy_panel(local stored* panel, Share share, const View* view, const Line lines[MOST_LOADS], bool exists, int part, int parts) {
  UNROLL for (int load = 0; load < MOST_LOADS; ++load) {
    if (load * parts / loads_of(share) != part || !has_load(share, load)) continue;
    const Loader own = loader_of(share, load);
    local uchar* target = (local uchar*)(panel + target_of(share, load));
    if (own.is_viewed) {
      copy_vector(target, *view, lines[load], viewed_step(view, own, true), exists);
    } else {
      copy_async(target, own.element, share.vector * STORED_BYTES, is_in_tile(own) && exists, false);
    }
  }
}
#endif
