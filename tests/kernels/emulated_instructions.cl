// Stands in for the matrix instruction that EMULATES_<name> selects. The layouts are written from the vendors'
// descriptions: element e of lane l's A lies in A_ROW and at A_K, its B in B_COLUMN and at B_K, and its result in D_ROW
// and D_COLUMN. Lanes exchange their factors in local memory behind the kernel's own.

#if defined(EMULATES_wmma_rdna3)
#define A_ROW (l % 16)
#define A_K e
#define D_ROW (2 * e + l / 16)
#define D_COLUMN (l % 16)
#elif defined(EMULATES_wmma_rdna4)
#define A_ROW (l % 16)
#define A_K (8 * (e / 4) + 4 * (l / 16) + e % 4)
#define D_ROW (8 * (l / 16) + e)
#define D_COLUMN (l % 16)
#elif defined(EMULATES_mfma)
#define A_ROW (l % 16)
#define A_K (UNIT_K / 4 * (l / 16) + e)
#define D_ROW (STORED_BYTES == 8 ? 4 * e + l / 16 : 4 * (l / 16) + e)
#define D_COLUMN (l % 16)
#elif defined(EMULATES_xmx8) || defined(EMULATES_xmx16)
#define A_ROW (WAVE == 8 ? e / 2 : e)
#define A_K (WAVE == 8 ? 2 * l + e % 2 : l)
#define B_COLUMN l
#define B_K e
#define D_ROW e
#define D_COLUMN l
#elif defined(EMULATES_mma_turing)
#define A_ROW (l / 4 + 8 * (e / 2))
#define A_K (l % 4 * 2 + e % 2)
#define D_ROW A_ROW
#define D_COLUMN A_K
#elif defined(EMULATES_mma_ampere) && STORED_BYTES == 2
#define A_ROW (l / 4 + (e % 4 < 2 ? 0 : 8))
#define A_K (l % 4 * 2 + e % 2 + (e < 4 ? 0 : 8))
#define B_COLUMN (l / 4)
#define B_K (l % 4 * 2 + e % 2 + (e < 2 ? 0 : 8))
#define D_ROW (l / 4 + (e < 2 ? 0 : 8))
#define D_COLUMN (l % 4 * 2 + e % 2)
#elif defined(EMULATES_mma_ampere)
#define A_ROW (l / 4)
#define A_K (l % 4)
#define D_ROW (l / 4)
#define D_COLUMN (l % 4 * 2 + e)
#endif
#ifndef B_COLUMN
#define B_COLUMN A_ROW
#define B_K A_K
#endif

#undef UNROLL
#define UNROLL
enum { OWN_ELEMENTS = LOCAL_ELEMENTS, POSTED_ELEMENTS = (UNIT_LEFT + UNIT_RIGHT) * UNIT_K };
#undef LOCAL_ELEMENTS
#define LOCAL_ELEMENTS (OWN_ELEMENTS + 8 * POSTED_ELEMENTS)

#define POST(factor, first_line, line, p)                                                       \
  {                                                                                             \
    const __typeof__(factor) value = factor;                                                    \
    stored parts[sizeof value / STORED_BYTES];                                                  \
    for (int i = 0; i < sizeof value; ++i) ((uchar*)parts)[i] = ((const uchar*)&value)[i];      \
    for (int e = 0; e < sizeof value / STORED_BYTES; ++e)                                       \
      posted[((first_line) + (line)) * UNIT_K + (p)] = parts[e];                                \
  }

#define INSTRUCTION(a, b, c)                                                                                  \
  {                                                                                                           \
    const int l = get_local_id(0) % WAVE;                                                                     \
    local stored* posted = memory + OWN_ELEMENTS + get_local_id(0) / WAVE * POSTED_ELEMENTS;                  \
    POST(a, 0, A_ROW, A_K)                                                                                    \
    POST(b, UNIT_LEFT, B_COLUMN, B_K)                                                                         \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                             \
    SumParts result = {c};                                                                                    \
    for (int term = 0; term < SUM_COUNT * UNIT_K; ++term) {                                                   \
      const int e = term / UNIT_K, p = term % UNIT_K;                                                         \
      result.part[e] += widen(posted[D_ROW * UNIT_K + p]) * widen(posted[(UNIT_LEFT + D_COLUMN) * UNIT_K + p]); \
    }                                                                                                         \
    c = result.whole;                                                                                         \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                             \
  }
