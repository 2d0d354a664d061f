// The scales of eight groups, 32 bytes with a fifth bit for each group, and the other four bits of 256 codes.
#define CODE_BITS 5
#define ZERO_CODE 0
#define APART 32

INLINE CodeVector code_vector_at(Bytes block, uint place, uint high) {
  const uint group = place / 32 + high;
  const Codes fifths = (bytes_at(block + 16 + place % 32) >> group & IN_EACH_BYTE(1)) << 4;
  return with_group_scales(nibbles_at(block + 48 + place / 64 * 32 + place % 32, high) | fifths, block, place / 32, high);
}
