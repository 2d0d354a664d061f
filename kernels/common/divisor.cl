// Division of a number below 2^31 by one that the host has prepared: the divisor, a multiplier and a shift.
typedef uint4 Divisor;

INLINE uint quotient(uint value, Divisor divisor) { return (mul_hi(value, divisor.y) + value) >> divisor.z; }

// Returns the remainder, and leaves the quotient in `value`.
INLINE uint take_digit(uint* value, Divisor divisor) {
  const uint whole = *value;
  *value = quotient(whole, divisor);
  return whole - *value * divisor.x;
}
