#include <algorithm>

#include "codegen/emit.hpp"
#include "core/error.hpp"

namespace hone::codegen {

void Output::keep_out_of(const Path& database, const Path& folder) const {
  const auto json = std::ranges::find_if(files, [](const auto& file) { return file.first.extension() == ".json"; });
  if (json != files.end() && (lies_in(folder / json->first, database) || Store(folder).holds_results()))
    throw Error("{}: these files would land in a database, and break it. Choose another folder", utf8(folder));
}

size_t Output::write(const Path& folder) const {
  for (const auto& file : files) require_replaceable(folder / file.first, mark);
  size_t changed = 0;
  for (const auto& [name, text] : files) changed += write_file(folder / name, text) ? 1 : 0;
  return changed;
}

}  // namespace hone::codegen
