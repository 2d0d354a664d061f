// Finds the times that are unlikely to be true.
#pragma once

#include "database/timings.hpp"

namespace hone {

struct Doubt {
  /// The gravest first. One of the first two would make a wrong winner, and the others only lose a little speed.
  enum class Kind : uint8_t { impossible, too_fast, too_slow, noisy, drifted };

  Kind kind;
  Subject subject;
  /// Empty if it is about all of the results.
  std::string problem;
  std::string reason;

  [[nodiscard]] bool is_grave() const { return kind <= Kind::too_fast; }
  [[nodiscard]] std::string text() const;
};

/// Judges each time by the device's peak, by the times of similar problems, and by those of similar devices. The
/// latter two come from the results themselves and from `context`. The gravest are first.
std::vector<Doubt> doubts(const Database& results, const Database& context, std::span<const Family> families);

}  // namespace hone
