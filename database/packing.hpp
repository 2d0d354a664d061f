// Tables as bytes, which take a tenth of the room and need no relocation. Only the code that wrote them reads them.
#pragma once

#include <map>
#include <mutex>

#include "database/groups.hpp"
#include "database/table.hpp"

namespace hone {

/// Packs the tables of one family in one precision, which have most of their texts in common.
class TablePacker {
 public:
  /// The table has one group's entries, and serves each of these groups.
  void add(const Table& table, std::span<const Group> groups);
  [[nodiscard]] std::string bytes() const;

 private:
  uint32_t id_of(std::string_view text);
  void put_text(std::string& bytes, std::string_view text);
  void put_rows(std::string& bytes, std::span<const ExactRow> rows);

  std::map<std::string, uint32_t, std::less<>> text_ids_;
  std::string texts_, tables_;
};

/// Unpacks each table when it is first asked for. Thread-safe.
class PackedTables {
 public:
  PackedTables(std::string bytes, std::string_view family, Precision precision);
  PackedTables(const PackedTables&) = delete;

  /// In the order in which they were added.
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  /// That of one of those. Its entries are filed under `name`.
  [[nodiscard]] const Table& table(size_t group, const Group& name) const;

 private:
  struct Unpacked {
    std::vector<Entry> entries;
    std::vector<ExactRow> rows;
    std::vector<Rule> rules;
    std::vector<uint32_t> choices, listed;
    std::vector<std::string_view> configs;
    std::vector<CostModel> models;
    std::vector<Correction> corrections;
    Table table;
  };
  void unpack(std::string_view bytes, const Group& name, Unpacked& into) const;

  std::string bytes_, family_;
  Precision precision_;
  std::vector<std::string_view> texts_;
  std::vector<Group> groups_;
  /// For each group.
  std::vector<std::string_view> packed_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<size_t, Group>, Unpacked> unpacked_;
};

}  // namespace hone
