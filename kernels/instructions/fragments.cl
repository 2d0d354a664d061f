// What any matrix instruction's layout file gives, and how its factors are read.
//
// The WAVE lanes of a wave together add a UNIT_LEFT x UNIT_K block times a UNIT_K x UNIT_RIGHT block to their Sums,
// through MULTIPLY(left, right, sums). A lane holds LEFT_RUNS runs of the left factor. Run r lies in line
// LEFT_LINE(lane, r) and goes along k from LEFT_K(lane, r); the right factor likewise. Element e of a lane's sums
// belongs to the lines SUM_LEFT(lane, e) and SUM_RIGHT(lane, e).

#ifndef WAVE_ATTRIBUTE
#define WAVE_ATTRIBUTE
#endif

#define SUM_COUNT (UNIT_LEFT * UNIT_RIGHT / WAVE)
typedef union {
  Sums whole;
  number part[SUM_COUNT];
} SumParts;

// Reads a lane's runs of the block that begins at `first`, in local memory whose lines go along k.
#define READ_FRAGMENT(SIDE, Run, runs, first, pitch)    \
  UNROLL for (int r = 0; r < SIDE##_RUNS; ++r)          \
    runs[r] = *(const local Run*)((first) + SIDE##_LINE(lane, r) * (pitch) + SIDE##_K(lane, r));
