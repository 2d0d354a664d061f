// The generated headers of a CLBlast source tree. They name each device's winner, but hold no times.
#include <algorithm>

#include "clblast/families.hpp"
#include "clblast/header_layout.hpp"
#include "clblast/import/readers.hpp"

namespace hone {

namespace {

// Two families were renamed after CLBlast 1.1.
std::string present_name(const std::string& entry_name) {
  return entry_name == "Xtrsv" ? "TrsvRoutine" : entry_name == "KernelSelection" ? "GemmRoutine" : entry_name;
}

}  // namespace

void read_clblast_header(std::string_view text, Importer& importer) {
  const ClblastLayout layout = ClblastLayout::parse(text);
  const auto families = clblast_families();
  const auto family = std::ranges::find(families, present_name(layout.entry_name), &ClblastFamily::entry_name);
  if (family == families.end()) throw Error("CLBlast has no family '{}'", excerpt(layout.entry_name));

  for (const ClblastLayout::Vendor& vendor : layout.vendors) {
    const std::string type = vendor.type == "Accelerator" ? "accelerator"
                             : vendor.type == "All"       ? "default"
                                                          : vendor.type;
    for (const ClblastLayout::Architecture& architecture : vendor.architectures) {
      for (const ClblastLayout::Row& row : architecture.rows) {
        // Defaults were never measured on any one device; they are derived again.
        if (row.name.empty()) continue;
        if (row.values.size() < layout.parameter_names.size())
          throw Error("the row of '{}' has too few values", excerpt(row.name));
        Config config{std::string(family->kernel), {}};
        for (const auto& [name, value] : later_parameters(*family)) config.parameters.set(name, value);
        for (size_t i = 0; i < layout.parameter_names.size(); ++i)
          config.parameters.set(layout.parameter_names[i], row.values[i]);
        const Identity spelling{type, vendor.name, architecture.name == "default" ? "" : architecture.name,
                                std::string(trim(row.name))};
        clblast_results(importer, family->name, layout.precision, spelling)
            .problems[""]
            .add(config.text(), {Standing::recorded});
      }
    }
  }
}

}  // namespace hone
