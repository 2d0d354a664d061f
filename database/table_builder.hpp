#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/family.hpp"
#include "database/groups.hpp"
#include "database/ranking.hpp"
#include "database/table.hpp"

namespace hone {

/// A table derived from a database, with the memory that it refers to.
class BuiltTable {
 public:
  /// Uses the results of this family in its present version.
  BuiltTable(const Family& family, const Database& database);
  /// The entries of one group, whose members' results are in one precision.
  BuiltTable(const Family& family, std::span<const Results* const> members, const Group& group = {});
  BuiltTable(BuiltTable&&) = default;
  BuiltTable(const BuiltTable&) = delete;

  [[nodiscard]] Table table() const {
    return {family_, entries_, rows_, rules_, choices_, configs_, models_, corrections_, listed_, local_bytes_};
  }

 private:
  /// The rankings of one variant on the devices of one group.
  struct Evidence {
    std::vector<const Results*> devices;
    std::vector<Ranking> rankings;
    /// For each ranking, its problem and its device.
    std::vector<Problem> problems;
    std::vector<Sizes> sizes;
    std::vector<const Results*> owners;

    void add(const Family& family, Ranking ranking, const Problem& problem, const Results& owner);
    /// On a single device, the max_kernels of the run that tuned most of the problems: a run caps only its own work.
    [[nodiscard]] size_t cap() const;
  };

  /// Entries that have the same variant and representatives share their rows and rules.
  using Fitted = std::map<std::pair<std::string, std::vector<const Results*>>, Entry>;

  void add_group(const Family& family, std::span<const Results* const> members, const Group& group, Fitted& fitted);
  Entry fit(const Family& family, const Evidence& evidence);
  /// In spec_table.cpp.
  Entry fit_spec(const Family& family, const Evidence& evidence, std::span<const Results* const> members);
  Range add_listed(std::span<const std::string_view> configs);
  std::string_view kept(std::string_view text) { return *texts_.emplace(text).first; }
  uint32_t config_index(std::string_view config);
  Range add_rows(const Evidence& evidence, const std::vector<std::string_view>& kernel_set, double leniency);
  uint32_t add_rules(const Evidence& evidence, const std::vector<std::string_view>& kernel_set);
  Range add_models(const Family& family, const Evidence& evidence, const std::vector<std::string_view>& kernel_set);

  std::string_view family_;
  std::set<std::string, std::less<>> texts_;
  std::vector<Entry> entries_;
  std::vector<ExactRow> rows_;
  std::vector<Rule> rules_;
  std::vector<uint32_t> choices_, listed_;
  std::vector<std::string_view> configs_;
  std::map<std::string_view, uint32_t> config_indices_;
  std::vector<CostModel> models_;
  std::vector<Correction> corrections_;
  std::vector<int64_t> local_bytes_;
};

/// Whether these are results of this family, in any version.
bool is_about(const Results& results, const Family& family);
/// Whether they are of its present version.
bool serves(const Results& results, const Family& family);

}  // namespace hone
