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
    case 0: return formatted("{} {} {}", one, pick("== != < <= > >= and or"), other);
    case 1: return formatted("({} ({}) {} {})", pick("not - + ~"), one, pick("** <<"), pick("0 1 2"));
    case 2: return formatted("({} if {} else {})", one, other, part());
    case 3: return formatted("{}({}, {})", pick("min max"), one, other);
    case 4: return formatted("{}(abs({}) / 4 - 2)", pick("int math.ceil math.floor"), one);
    case 5: return formatted("({} {} {})", one, pick("& | ^"), other);
    case 6: return formatted("(({}) {} [1, {}])", one, random() % 2 == 0 ? "in" : "not in", other);
    case 11: return formatted("sum([x * ({}) for x in range(b, a, 3) if x % 2] + [{}] * 2)", one, other);
    case 12: return formatted("list(range(7))[{}] / {}", one, other);
    default: return formatted("{}{} {} {}", pick("- + + +"), one, pick("+ - * // %"), other);
  }
}

}  // namespace hone::test
