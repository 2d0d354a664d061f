// A scale, and 32 codes of four bits.
#define CODE_BITS 4
#define ZERO_CODE 8
#define APART 16

INLINE Piece piece_at(Bytes block, uint place, uint high) {
  const Piece piece = {nibbles_at(block + 2 + place, high), scale_at(block), 0};
  return piece;
}
