#include "library/overlap.hpp"

#include <algorithm>

#include "library/call.hpp"

namespace hone {
namespace {

Region region_of(const PlacedOperand& placed) {
  const Operand& operand = *placed.operand;
  return {operand.footprint.value_or(Footprint{operand.extent}), placed.begin,
          static_cast<int64_t>(element_bytes(operand.type))};
}

void require_apart(const PlacedOperand& written, const PlacedOperand& other) {
  const Operand::Sharing sharing = written.operand->sharing;
  if (sharing == Operand::Sharing::anything) return;
  if (sharing == Operand::Sharing::same_elements && !other.operand->is_reordered &&
      region_of(written) == region_of(other))
    return;
  if (!overlap(region_of(written), region_of(other))) return;
  const bool are_alike = written.operand->name == other.operand->name;
  throw StatusError(HONE_INVALID_ARGUMENT, formatted("{}, which is written, overlaps {}{}", written.operand->name,
                                                     are_alike ? "another " : "", other.operand->name));
}

}  // namespace

void require_apart(std::span<PlacedOperand> operands) {
  std::ranges::sort(operands, {}, [](const PlacedOperand& each) {
    return std::pair(reinterpret_cast<uintptr_t>(each.memory), each.begin);
  });
  // A batch may list one input many times, so only what is written starts a comparison.
  std::vector<const PlacedOperand*> open_inputs;
  for (auto one = operands.begin(); one != operands.end(); ++one) {
    const auto meets = [&](const PlacedOperand& other) {
      return other.memory == one->memory && other.begin < one->end && one->begin < other.end;
    };
    if (!one->operand->is_written()) {
      if (one + 1 != operands.end() && meets(one[1])) open_inputs.push_back(&*one);
      continue;
    }
    std::erase_if(open_inputs, [&](const PlacedOperand* input) { return !meets(*input); });
    for (const PlacedOperand* input : open_inputs) require_apart(*one, *input);
    for (auto other = one + 1; other != operands.end() && meets(*other); ++other) require_apart(*one, *other);
  }
}

}  // namespace hone
