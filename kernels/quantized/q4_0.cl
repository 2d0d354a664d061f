// A scale, and 32 codes of four bits.
#define CODE_BITS 4
#define ZERO_CODE 8
#define APART 16

INLINE CodeVector code_vector_at(Bytes block, uint place, uint high) {
  const CodeVector coded = {nibbles_at(block + 2 + place, high), scale_at(block), 0};
  return coded;
}
