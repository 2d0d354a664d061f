// The scales of eight groups, and 256 codes of four bits.
#define CODE_BITS 4
#define ZERO_CODE 0
#define APART 32

INLINE CodeVector code_vector_at(Bytes block, uint place, uint high) {
  return with_group_scales(nibbles_at(block + 16 + place / 64 * 32 + place % 32, high), block, place / 32, high);
}
