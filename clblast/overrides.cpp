#include "clblast/overrides.hpp"

#include "clblast/families.hpp"
#include "database/defaults.hpp"

namespace hone {

void for_each_clblast_override(const Store& store, const std::function<void(const ClblastOverride&)>& visit,
                               const std::function<bool(const Identity&)>& wanted) {
  // This runs when a program starts, so Hone's own results, which are far larger, are not read.
  std::vector<Path> files = store.files();
  std::erase_if(files, [&](const Path& file) { return find_clblast_family(store.family_folder(file)) == nullptr; });
  const Database database = Store::read(files);
  for (const auto& [subject, results] : database.results()) {
    const ClblastFamily* family = find_clblast_family(subject.family);
    // Rows that were read from CLBlast's headers tell it nothing new.
    if (family == nullptr || results.origin != clblast_origin() || !has_measurements(results)) continue;
    if (wanted && !wanted(subject.device)) continue;
    const auto best = best_parameters(std::array{&results}, std::not_fn(needs_clblast_1_6_3));
    const std::vector<int64_t> values = family->values_in(best.value_or(Settings()));
    if (values.empty()) continue;
    Config config{family->entry_name(), {}};
    for (size_t i = 0; const std::string_view name : family->parameter_names())
      config.parameters.set(name, values[i++]);
    visit({label(subject.device), clblast_number(subject.precision), config.text()});
  }
}

}  // namespace hone
