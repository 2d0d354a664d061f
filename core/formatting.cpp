// The one file that compiles fmt itself, which takes seconds. So no program needs a shared libfmt.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

#include "core/text.hpp"

namespace hone {

std::string vformatted(fmt::string_view pattern, fmt::format_args values) { return fmt::vformat(pattern, values); }

}  // namespace hone
