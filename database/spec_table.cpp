// The entries of a user's kernel, which Hone cannot take to be right at any size that it did not check.
#include <algorithm>

#include "database/table_builder.hpp"

namespace hone {
namespace {

using ConfigSet = std::set<std::string_view>;

// What the devices of a group found out about each configuration.
struct Record {
  explicit Record(std::span<const Results* const> members) {
    for (const Results* results : members) {
      for (const auto& [problem, trials] : results->problems) add(problem, trials);
    }
    for (const auto& entry : failed_at) {
      for (const std::string_view config : entry.second) general.erase(config);
    }
  }

  void add(std::string_view problem, const Trials& trials) {
    for (const auto& [config, outcome] : trials.outcomes) {
      if (outcome.failure.empty()) continue;
      failed_at[problem].insert(config);
      // At a size that was tuned, which may be large, it may only have been slow.
      if (outcome.cause() != "timeout" || trials.winner() == nullptr) barred.insert(config);
    }
    for (const auto& [config, known] : trials.portability) {
      if (known.other_sizes > 0) general.insert(config);
      local_bytes[config] = std::max(local_bytes[config], known.local_bytes);
    }
  }

  /// By problem.
  std::map<std::string_view, ConfigSet> failed_at;
  /// Those that passed at other sizes and failed nowhere.
  ConfigSet general;
  ConfigSet barred;
  std::map<std::string_view, int64_t> local_bytes;
};

}  // namespace

Entry BuiltTable::fit_spec(const Family& family, const Evidence& evidence, std::span<const Results* const> members) {
  Record record(members);
  Entry entry{.rows = {static_cast<uint32_t>(rows_.size())}, .root = kNoRules, .is_capped = evidence.cap() > 0};

  Evidence general{evidence.devices};
  std::map<std::string_view, std::pair<Sizes, std::vector<Ranking>>> by_problem;
  for (size_t i = 0; i < evidence.rankings.size(); ++i) {
    Ranking ranking = evidence.rankings[i];
    by_problem[ranking.problem].first = evidence.sizes[i];
    by_problem[ranking.problem].second.push_back(ranking);
    std::erase_if(ranking.entrants, [&](const auto& entrant) { return !record.general.contains(entrant.config); });
    if (!ranking.entrants.empty()) general.add(family, std::move(ranking), evidence.problems[i], *evidence.owners[i]);
  }

  std::vector<std::string_view> kernel_set;
  if (!general.rankings.empty()) {
    kernel_set = covering_set(general.rankings, entry.is_capped ? evidence.cap() : kMaxKernelSet, Thrift::shipping);
    entry.root = add_rules(general, kernel_set);
    entry.spares = add_listed(ranked(general.rankings));
  }

  // A winner may not fit another device, so all that passed at a size are listed for it.
  for (const auto& [problem, measured] : by_problem) {
    std::vector<std::string_view> configs = ranked(measured.second);
    if (entry.is_capped)
      std::stable_partition(configs.begin(), configs.end(),
                            [&](auto config) { return std::ranges::count(kernel_set, config) > 0; });
    for (const std::string_view config : configs) {
      if (!record.failed_at[problem].contains(config))
        rows_.push_back({kept(problem), measured.first, config_index(config)});
    }
  }
  entry.rows.count = static_cast<uint32_t>(rows_.size()) - entry.rows.first;
  entry.barred = add_listed(std::vector(record.barred.begin(), record.barred.end()));

  local_bytes_.resize(configs_.size(), Table::kUnknownBytes);
  for (const auto& [config, index] : config_indices_) {
    if (record.local_bytes.contains(config))
      local_bytes_[index] = std::max(local_bytes_[index], record.local_bytes[config]);
  }
  return entry;
}

}  // namespace hone
