#include "database/embedded_tables.hpp"

#include "core/traits.hpp"
#include "database/packing.hpp"
#include "database/results_json.hpp"

namespace hone {
namespace {

class EmbeddedTables final : public TableSource {
 public:
  explicit EmbeddedTables(std::span<const EmbeddedBytes> entries) : entries_(entries) {}

  [[nodiscard]] std::vector<const Table*> find(const Family& family, Precision precision, const Identity& group,
                                               const Device& device) const override {
    const EmbeddedBytes* embedded = entry_of(family.name, precision);
    if (embedded == nullptr || family.is_from_spec()) return {};
    const std::lock_guard lock(mutex_);
    if (!opened_.contains(embedded)) opened_.try_emplace(embedded, join(embedded->chunks, ""), family.name, precision);
    const PackedTables& packed = opened_.at(embedded);
    std::map<Group, const Table*> found;
    for (size_t i = 0; const Group& each : packed.groups()) {
      if (each.identity == group && has_traits(device, each.traits)) found[each] = &packed.table(i, each);
      ++i;
    }
    std::vector<const Table*> tables;
    tables.reserve(found.size());
    for (const auto& entry : found) tables.push_back(entry.second);
    return tables;
  }

  [[nodiscard]] std::vector<KnownDevice> devices(Precision precision) const override {
    const EmbeddedBytes* embedded = entry_of("", precision);
    std::vector<KnownDevice> all;
    for (const Json& device : embedded != nullptr ? parse_json(join(embedded->chunks, "")) : Json::array()) {
      all.push_back({identity_from(device), {}});
      if (device.contains("capabilities")) all.back().capabilities = capabilities_from(device["capabilities"]);
    }
    return all;
  }

 private:
  [[nodiscard]] const EmbeddedBytes* entry_of(std::string_view family, Precision precision) const {
    const auto embedded = std::ranges::find_if(
        entries_, [&](const EmbeddedBytes& each) { return each.family == family && each.precision == precision; });
    return embedded != entries_.end() ? &*embedded : nullptr;
  }

  std::span<const EmbeddedBytes> entries_;
  mutable std::mutex mutex_;
  mutable std::map<const EmbeddedBytes*, PackedTables> opened_;
};

}  // namespace

std::shared_ptr<const TableSource> embedded_tables(std::span<const EmbeddedBytes> entries) {
  return std::make_shared<EmbeddedTables>(entries);
}

}  // namespace hone
