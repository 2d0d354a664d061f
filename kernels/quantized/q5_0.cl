// A scale, a word with the fifth bit of each of 32 codes, and their other four.
#define ZERO_CODE 16
#define APART 16

INLINE Piece piece_at(const global uchar* block, uint place, uint high) {
  const Codes bits = (Codes)(((const global ushort*)block)[1 + high] >> place) >> FIRST_WEIGHTS_OF_WORDS & 15;
  // The product has bit i of the four at bit 4 of byte i.
  const Codes fifths = bits * 0x02040810 & IN_EACH_BYTE(16);
  const Piece piece = {nibbles_at(block + 6 + place, high) | fifths, scale_at(block), 0};
  return piece;
}
