#include "clblast/overrides.hpp"

#include "clblast/emit/emit.hpp"
#include "codegen/cpp_text.hpp"

namespace hone::codegen {

std::string clblast_overrides_header(const Store& store, const DeviceFilter& wanted) {
  std::vector<std::string> rows;
  for_each_clblast_override(
      store,
      [&](const ClblastOverride& row) {
        rows.push_back(concat("    {", literal(row.device), ", ", row.precision, ", ", literal(row.config), "},\n"));
      },
      wanted);
  return concat(kGeneratedMark, ". Do not edit.\n#pragma once\n\n",
                "#include <array>\n\n#include \"clblast/overrides.hpp\"\n\nnamespace hone::generated {\n\n",
                "inline constexpr std::array<ClblastOverride, ", rows.size(), "> kClblastOverrides = {{\n",
                join(rows, ""), "}};\n\n}\n");
}

}  // namespace hone::codegen
