#include "database/group_defaults.hpp"

#include "core/platform/parallel.hpp"
#include "core/traits.hpp"
#include "database/defaults.hpp"
#include "database/selector.hpp"

namespace hone {
namespace {

uint64_t hash_of_rules(const Table& table, const Entry& entry) {
  std::string text;
  for (const ExactRow& row : table.rows.subspan(entry.rows.first, entry.rows.count))
    text += formatted("{}{}", row.problem, table.configs[row.config]);
  table.for_each_rule(entry, [&](const Rule& rule) {
    if (rule.choices.count == 0) text += formatted("{}{}", join(rule.condition.powers, ""), rule.condition.limit);
    for (const uint32_t choice : table.choices.subspan(rule.choices.first, rule.choices.count))
      text += table.configs[choice];
  });
  return stable_hash(text);
}

// By variant.
std::map<std::string, Default> defaults_of(std::span<const Results* const> members, const Family* family) {
  std::map<std::string, Default> all;
  if (family == nullptr) {
    if (const auto best = best_parameters(members)) all[""] = {{best->text()}};
    return all;
  }
  const BuiltTable built(*family, members);
  for (const Entry& entry : built.table().entries) {
    if (entry.rows.count == 0) continue;
    const std::vector<std::string_view> set = kernel_set(built.table(), entry);
    all[std::string(entry.variant)] = {{set.begin(), set.end()}, hash_of_rules(built.table(), entry)};
  }
  return all;
}

const Family* serving(const Results& results, std::span<const Family> families) {
  const auto family = std::ranges::find_if(families, [&](const Family& each) { return serves(results, each); });
  return family != families.end() ? &*family : nullptr;
}

// As lookup finds it, from the narrowest group on.
Default default_for(const Defaults& defaults, DefaultKey key, const Device& device) {
  for (const DeviceMatch level : std::span(kDeviceMatches).subspan(1)) {
    key.subject.device = group_of(device.identity, level);
    key.traits.clear();
    for (auto entry = defaults.lower_bound(key);
         entry != defaults.end() && entry->first.subject == key.subject && entry->first.variant == key.variant;
         ++entry) {
      if (has_traits(device, entry->first.traits)) return entry->second;
    }
  }
  return {};
}

}  // namespace

Defaults group_defaults(const Database& database, std::span<const Family> families) {
  std::map<Subject, std::vector<const Results*>> by_family;
  for (const auto& [subject, results] : database.results()) {
    if (results.origin != Origin::own() || serving(results, families) != nullptr)
      by_family[{subject.family, subject.version, subject.precision, {}}].push_back(&results);
  }
  // Groups with the same members are worked out once.
  std::map<std::vector<const Results*>, std::vector<Group>> sharing;
  for (const auto& alike : by_family) {
    std::map<Group, std::vector<const Results*>> groups;
    const bool is_own = alike.second.front()->origin == Origin::own();
    for (const auto& [group, places] : groups_among(alike.second)) {
      // Only Hone's own lookup knows traits.
      std::vector<const Results*>& members = groups[{group.identity, is_own ? group.traits : ""}];
      for (const size_t place : places) members.push_back(alike.second[place]);
    }
    for (const auto& [group, members] : groups) {
      if (group.identity.name.empty()) sharing[members].push_back(group);
    }
  }
  const std::vector<std::pair<std::vector<const Results*>, std::vector<Group>>> work(sharing.begin(), sharing.end());
  std::vector<std::map<std::string, Default>> found(work.size());
  parallel_for(work.size(),
               [&](size_t i) { found[i] = defaults_of(work[i].first, serving(*work[i].first.front(), families)); });

  Defaults all;
  for (size_t i = 0; i < work.size(); ++i) {
    Subject subject = work[i].first.front()->subject;
    for (const Group& group : work[i].second) {
      subject.device = group.identity;
      for (const auto& [variant, chosen] : found[i]) all[{subject, variant, group.traits}] = chosen;
    }
  }
  return all;
}

std::vector<DefaultChange> changed_groups(const Defaults& before, const Defaults& after) {
  std::map<DefaultKey, DefaultChange> all;
  for (const auto& [key, chosen] : before) all[key] = {key, chosen, {}};
  for (const auto& [key, chosen] : after) all[key] = {key, all[key].before, chosen};
  std::vector<DefaultChange> changed;
  for (auto& entry : all) {
    if (entry.second.before != entry.second.after) changed.push_back(std::move(entry.second));
  }
  return changed;
}

std::vector<DefaultChange> changed_devices(const Defaults& before, const Defaults& after,
                                           std::span<const KnownDevice> devices, Precision precision,
                                           const Database& tuned, std::span<const Family> families) {
  std::set<DefaultKey> touched;
  for (DefaultChange& change : changed_groups(before, after)) {
    change.key.subject.device = {};
    if (change.key.subject.precision == precision) touched.insert({change.key.subject, change.key.variant, ""});
  }
  std::vector<DefaultChange> changed;
  for (const KnownDevice& known : devices) {
    std::map<Subject, std::set<std::string>> own_variants;
    for (DefaultKey key : touched) {
      key.subject.device = known.identity;
      const auto own = tuned.results().find(key.subject);
      if (own != tuned.results().end()) {
        const Family* family = serving(own->second, families);
        if (family == nullptr) continue;
        if (!own_variants.contains(key.subject)) {
          for (const auto& variant : representatives(*family, std::array{&own->second}))
            own_variants[key.subject].insert(variant.first);
        }
        if (own_variants[key.subject].contains(key.variant)) continue;
      }
      DefaultChange change{key, default_for(before, key, known.as_device()),
                           default_for(after, key, known.as_device())};
      if (change.before != change.after) changed.push_back(std::move(change));
    }
  }
  return changed;
}

}  // namespace hone
