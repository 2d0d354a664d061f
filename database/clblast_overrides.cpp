#include "database/clblast_overrides.hpp"

#include <algorithm>

#include "database/clblast_families.hpp"
#include "database/defaults.hpp"

namespace hone {

void for_each_clblast_override(const Store& store, const std::function<void(const ClblastOverride&)>& visit) {
  store.for_each_family([&](const Database& database) {
    for (const auto& [subject, results] : database.results()) {
      const ClblastFamily* family = find_clblast_family(subject.family);
      // Rows that were read from CLBlast's headers tell it nothing new.
      if (family == nullptr || results.origin != Origin::clblast || !has_measurements(results)) continue;
      const auto best = best_parameters(std::array{&results}, std::not_fn(needs_clblast_1_6_3));
      Config config{family->entry_name(), {}};
      const bool complete = best && std::ranges::all_of(family->parameter_names(), [&](std::string_view name) {
                              const int64_t value = best->integer(name).value_or(-1);
                              config.parameters.set(name, value);
                              return value >= 0;
                            });
      if (complete) visit({label(subject.device), clblast_number(subject.precision), config.text()});
    }
  });
}

}  // namespace hone
