// A scale, and 32 signed bytes.
#define CODE_BITS 8
#define ZERO_CODE 128
#define APART 16

INLINE CodeVector code_vector_at(Bytes block, uint place, uint high) {
  const CodeVector coded = {bytes_at(block + 2 + place + APART * high) ^ IN_EACH_BYTE(128), scale_at(block), 0};
  return coded;
}
