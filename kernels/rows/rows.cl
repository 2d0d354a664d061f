// 2^lane_bits work-items lie along a row, and the rest of a group across the rows.
#define ROW_ARGUMENTS const uint n, const uint rows, const Divisor by_m, const Divisor by_batch, const uint lane_bits
#define ROW_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void

INLINE uint lane_in_row(uint lane_bits) { return get_local_id(0) & ((1U << lane_bits) - 1); }
INLINE uint row_in_group(uint group, uint lane_bits) { return group * (GROUP_SIZE >> lane_bits) + ((uint)get_local_id(0) >> lane_bits); }
