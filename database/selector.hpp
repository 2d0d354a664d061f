#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/family.hpp"
#include "core/platform/disk_cache.hpp"
#include "database/table_builder.hpp"
#include "database/table_source.hpp"

namespace hone {

enum class SizeMatch : uint8_t { exact, range, fallback };
std::string_view name(SizeMatch match);

/// A configuration that can solve the problem, and why it was chosen.
struct Choice {
  Config config;
  Schedule schedule;
  DeviceMatch device_match = DeviceMatch::none;
  SizeMatch size_match = SizeMatch::fallback;
  /// The database folder that answered, "built-in", or "fallback".
  std::string source;
  /// For a range, the conditions that led to it.
  std::string rule;
};

/// Chooses configurations from layers of tables. It never tunes. Thread-safe once it is set up.
class Selector {
 public:
  explicit Selector(std::shared_ptr<const TableSource> built_in = {});

  /// Puts a database over all that is there.
  void lay_over(std::span<const Family> families, const Database& database, const std::string& source);
  /// A folder's files are read as lookups need them, so those may throw BadDatabase too. Its message begins with
  /// `prefix`.
  void lay_over(const Path& folder, DiskCache cache = DiskCache::for_user(), std::string prefix = {});

  /// For the user's database, which nobody asked for by name. If it is missing or damaged, lookup goes on without it.
  void lay_over_if_usable(const Path& folder, DiskCache cache = DiskCache::for_user());

  /// Offers the choices in order of preference, each once, until `accept` takes one.
  void offer(const Family& family, const Device& device, const Problem& problem,
             const std::function<bool(Choice&)>& accept) const;
  /// The first choice. Throws if the device cannot solve the problem at all.
  [[nodiscard]] Choice choose(const Family& family, const Device& device, const Problem& problem) const;

  struct Match {
    const Table* table;
    const Entry* entry;
    DeviceMatch device_match;
    std::string_view source;
  };
  /// The entries that apply to a device and suit its traits, narrowest group first, and within a group the upper layer
  /// first.
  [[nodiscard]] std::vector<Match> matches(const Family& family, const Device& device, Precision precision,
                                           std::string_view variant) const;
  /// Those of all layers, with the fullest capabilities that any has for each.
  [[nodiscard]] std::vector<KnownDevice> devices(Precision precision) const;

  /// Those of the uppermost layer that has any for the device. Lookup uses them unless the device brings its own.
  [[nodiscard]] std::optional<Speeds> speeds(const Identity& device) const;
  /// The device as the family's schedules see it.
  [[nodiscard]] Device with_speeds(const Family& family, Device device) const;

 private:
  struct Layer {
    std::shared_ptr<const TableSource> tables;
    std::string source;
  };

  [[nodiscard]] std::vector<Match> matches_at(DeviceMatch level, const Family& family, const Device& device,
                                              Precision precision, std::string_view variant) const;

  struct KnownSpeeds {
    std::mutex mutex;
    std::map<Identity, std::optional<Speeds>> by_device;
  };

  void put_on_top(Layer layer);

  std::vector<Layer> layers_;
  std::shared_ptr<KnownSpeeds> speeds_ = std::make_shared<KnownSpeeds>();
};

/// Whether an entry has so many measurements that its rules hold far from them too.
bool is_well_measured(const Entry& entry);

/// The configurations that an entry's range rules and cost models can choose.
std::vector<std::string_view> kernel_set(const Table& table, const Entry& entry);

/// Throws an error that says what the device lacks.
void require_support(const Device& device, Precision precision);

}  // namespace hone
