#include "core/plan.hpp"

#include "core/text.hpp"

namespace hone {

std::string ProgramSource::key() const {
  // Parts are embedded in the executable, so their addresses identify them.
  std::string key = options;
  for (const std::string_view part : parts) key += concat(' ', reinterpret_cast<uintptr_t>(part.data()));
  return key;
}

std::string ProgramSource::text() const { return join(parts, "\n"); }

}  // namespace hone
