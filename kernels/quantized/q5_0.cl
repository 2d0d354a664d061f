// A scale, a word with the fifth bit of each of 32 codes, and their other four.
#define CODE_BITS 5
#define ZERO_CODE 16
#define APART 16

INLINE CodeVector code_vector_at(Bytes block, uint place, uint high) {
  const Codes fifths = fifth_bits(short_at(block + 2 + 2 * high) >> place);
  const CodeVector coded = {nibbles_at(block + 6 + place, high) | fifths, scale_at(block), 0};
  return coded;
}
