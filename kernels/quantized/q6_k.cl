// The low four bits of 256 codes, their top two, a signed factor for each 16 of them, and a scale.
#define CODE_BITS 6
#define ZERO_CODE 32
#define APART 64

INLINE CodeVector code_vector_at(Bytes block, uint place, uint high) {
  const uint side = place / 128;
  const Codes pairs = bytes_at(block + 128 + 32 * side + place % 32) >> place % 64 / 32 * 2;
  const Codes tops = (high ? pairs : pairs << 4) & IN_EACH_BYTE(48);
  const float factor = as_char(block[192 + place / 16 + APART / 16 * high]);
  const CodeVector coded = {nibbles_at(block + 64 * side + place % 64, high) | tops, scale_at(block + 208) * factor, 0};
  return coded;
}
