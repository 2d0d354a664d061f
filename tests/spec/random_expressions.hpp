#pragma once

#include "core/space.hpp"
#include "core/text.hpp"

namespace hone::test {

/// Python over the names a and b, with few brackets, so that precedence matters. `for_c` leaves out floats and lists,
/// where C's doubles may round otherwise or which it cannot compute with.
inline std::string random_expression(Random& random, int depth, bool for_c = false) {
  const auto pick = [&](std::string_view words) {
    const auto all = split(words);
    return std::string(all[random() % all.size()]);
  };
  const auto part = [&] { return random_expression(random, depth - 1, for_c); };
  if (depth == 0) return pick(for_c ? "a b a b 0 1 2 3 7 True" : "a b a b 0 1 2 3 7 True 0x10 2.5 .5 1e1");
  const std::string one = part();
  const std::string other = part();
  switch (random() % (for_c ? 11 : 13)) {
    case 0: return concat(one, ' ', pick("== != < <= > >= and or"), ' ', other);
    case 1: return concat('(', pick("not - + ~"), " (", one, ") ", pick("** <<"), ' ', pick("0 1 2"), ')');
    case 2: return concat('(', one, " if ", other, " else ", part(), ')');
    case 3: return concat(pick("min max"), '(', one, ", ", other, ')');
    case 4: return concat(pick("int math.ceil math.floor"), "(abs(", one, ") / 4 - 2)");
    case 5: return concat('(', one, ' ', pick("& | ^"), ' ', other, ')');
    case 6: return concat("((", one, ") ", random() % 2 == 0 ? "in" : "not in", " [1, ", other, "])");
    case 11: return concat("sum([x * (", one, ") for x in range(b, a, 3) if x % 2] + [", other, "] * 2)");
    case 12: return concat("list(range(7))[", one, "] / ", other);
    default: return concat(pick("- + + +"), one, ' ', pick("+ - * // %"), ' ', other);
  }
}

}  // namespace hone::test
