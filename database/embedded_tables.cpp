#include "database/embedded_tables.hpp"

#include "core/traits.hpp"
#include "database/packing.hpp"
#include "database/results_json.hpp"

namespace hone {
namespace {

class EmbeddedTables final : public TableSource {
 public:
  explicit EmbeddedTables(std::span<const EmbeddedShelf> shelves) : shelves_(shelves) {}

  [[nodiscard]] std::vector<const Table*> find(const Family& family, Precision precision, const Identity& group,
                                               const Device& device) const override {
    const EmbeddedShelf* shelf = shelf_of(family.name, precision);
    if (shelf == nullptr || family.from_spec) return {};
    const std::lock_guard lock(mutex_);
    if (!opened_.contains(shelf)) opened_.try_emplace(shelf, join(shelf->chunks, ""), family.name, precision);
    const PackedTables& packed = opened_.at(shelf);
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
    const EmbeddedShelf* shelf = shelf_of("", precision);
    std::vector<KnownDevice> all;
    for (const Json& device : shelf != nullptr ? parse_json(join(shelf->chunks, "")) : Json::array()) {
      all.push_back({identity_from(device), {}});
      if (device.contains("capabilities")) all.back().capabilities = capabilities_from(device["capabilities"]);
    }
    return all;
  }

 private:
  [[nodiscard]] const EmbeddedShelf* shelf_of(std::string_view family, Precision precision) const {
    const auto shelf = std::ranges::find_if(
        shelves_, [&](const EmbeddedShelf& each) { return each.family == family && each.precision == precision; });
    return shelf != shelves_.end() ? &*shelf : nullptr;
  }

  std::span<const EmbeddedShelf> shelves_;
  mutable std::mutex mutex_;
  mutable std::map<const EmbeddedShelf*, PackedTables> opened_;
};

}  // namespace

std::shared_ptr<const TableSource> embedded_tables(std::span<const EmbeddedShelf> shelves) {
  return std::make_shared<EmbeddedTables>(shelves);
}

}  // namespace hone
