// Copies A or B so that each line starts on a 16-byte boundary and is padded with zeros to whole
// runs. Asynchronous copies need that. Each work-item writes one run.

kernel void gemm_align(const global stored* restrict source, const long offset, const int ld, const long stride,
                       const int line_length, const int lines, const int runs, global stored* restrict target,
                       const long target_offset) {
  const uint id = get_global_id(0), runs_per_line = ((uint)line_length + RUN - 1) / RUN;
  if (id >= runs) return;
  const uint line = id / runs_per_line, place = (id - line * runs_per_line) * RUN;
  const uint matrix = line / lines;
  source += offset + matrix * stride + (long)(line - matrix * lines) * ld + place;

  union {
    bytes16 whole;
    stored part[RUN];
  } run;
  UNROLL for (int e = 0; e < RUN; ++e) run.part[e] = place + e < line_length ? source[e] : (stored)(0);
  ((global bytes16*)(target + target_offset))[id] = run.whole;
}
