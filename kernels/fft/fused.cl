// Transforms two or three axes in one trip through memory. A work-group holds TILE blocks of VOLUME points in local
// memory, counted with x fastest; a block is one plane, or all planes of a transform. fused_stage.cl is one stage of one
// axis. The first stage reads global memory and the last writes it. Steps count reals.

#define POINTS (TILE * VOLUME)

typedef struct {
  const global real* in;
  global real* out;
  long in_steps[4], out_steps[4];  // along x, y, z and the batch
  uint first_plane, points;        // of this group
  real sign, scale;
  const global number* twiddles[3];
} Block;

// A spare point after every 16, against bank conflicts.
INLINE uint padded(uint point) { return point + point / 16; }
#define PLACE(first, r, step) ((step) % 16 == 0 ? padded(first) + (r) * padded(step) : padded((first) + (r) * (step)))

INLINE long distance_to(const Block* block, const long* steps, uint point) {
  const uint plane = block->first_plane + point / (NX * NY);
  return point % NX * steps[0] + point / NX % NY * steps[1] + plane % NZ * steps[2] + plane / NZ * steps[3];
}
