#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/problem.hpp"
#include "database/rule.h"

namespace hone {

using Range = hone_range;
using Condition = hone_condition;
using Rule = hone_rule;
static_assert(Sizes().size() == HONE_RULE_SIZES);

struct ExactRow {
  std::string_view problem;
  Sizes sizes;
  uint32_t config;
};

/// How much longer than estimated a configuration took on a problem, on a logarithmic scale.
using Correction = int8_t;
inline constexpr Correction kUnmeasured = INT8_MIN;

struct CostModel {
  uint32_t config;
  /// Where its corrections begin. It has one for each of the entry's rows.
  uint32_t first_correction;
  /// False for a guess that was measured but is not in the kernel set.
  bool in_set;
};

/// The root of an entry whose measurements say nothing about other sizes.
inline constexpr uint32_t kNoRules = UINT32_MAX;

/// What is known about one variant of the routine on one device or group of devices.
struct Entry {
  Precision precision;
  std::string_view variant;
  /// A group leaves the last parts empty.
  std::string_view type, vendor, architecture, name;
  /// Sorted by problem. A user's kernel may have several for one, the best first.
  Range rows;
  uint32_t root;
  Range models = {};
  /// For a group: the trait_words() of its devices. Those that differ in them have entries of their own.
  std::string_view traits = {};
  /// Whether the user capped the kernel set, so that no guess may join it.
  bool is_capped = false;
  /// In `listed`: the configurations that failed, and so may come from no other entry and as no guess.
  Range barred = {};
  /// Likewise: those of a user's kernel that take over where no choice of the rules fits.
  Range spares = {};

  [[nodiscard]] constexpr auto key() const { return std::tie(precision, variant, type, vendor, architecture, name); }
};

/// All that lookup knows about one family. Generated headers and a database folder give the same table.
struct Table {
  std::string_view family;
  /// Sorted by key.
  std::span<const Entry> entries;
  std::span<const ExactRow> rows;
  std::span<const Rule> rules;
  /// Indices of configurations, best first within each range.
  std::span<const uint32_t> choices;
  std::span<const std::string_view> configs;
  std::span<const CostModel> models;
  std::span<const Correction> corrections;
  /// Indices of configurations.
  std::span<const uint32_t> listed = {};
  /// For a user's kernel: the local memory that each configuration's own arrays take, or kUnknownBytes.
  std::span<const int64_t> local_bytes = {};

  static constexpr int64_t kUnknownBytes = -1;

  /// The rules of an entry, depth first.
  template <typename Visit>
  void for_each_rule(const Entry& entry, const Visit& visit) const {
    for (std::vector pending = {entry.root}; entry.root != kNoRules && !pending.empty();) {
      const Rule& rule = rules[pending.back()];
      pending.pop_back();
      if (rule.choices.count == 0) pending.insert(pending.end(), {rule.yes, rule.no});
      visit(rule);
    }
  }

  /// The indices of the configurations that the rules give for these sizes, if the entry has rules.
  [[nodiscard]] std::span<const uint32_t> choices_for(const Entry& entry, const Sizes& sizes) const {
    const Range range = hone_choices_for(rules.data(), entry.root, sizes.data());
    return choices.subspan(range.first, range.count);
  }
};

}  // namespace hone
