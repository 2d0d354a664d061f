#include "codegen/emit.hpp"
#include "core/error.hpp"

namespace hone::codegen {

size_t Output::write(const Path& folder) const {
  for (const auto& [name, text] : files) {
    std::error_code absent;
    if (mark.empty() || !is_regular_file(folder / name, absent)) continue;
    if (const std::string present = read_file(folder / name); !present.empty() && !contains(present, mark))
      throw Error((folder / name).string(),
                  ": was not generated, so it is not replaced. Move it, or choose another folder");
  }
  size_t changed = 0;
  for (const auto& [name, text] : files) changed += write_file(folder / name, text) ? 1 : 0;
  return changed;
}

}  // namespace hone::codegen
