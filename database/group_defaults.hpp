// What devices get that were not tuned themselves, and how that differs between two databases.
#pragma once

#include "database/groups.hpp"

namespace hone {

struct DefaultKey {
  /// Its device is a group.
  Subject subject;
  std::string variant, traits;

  auto operator<=>(const DefaultKey&) const = default;
};

struct Default {
  /// The kernel set of one of Hone's families, or the one configuration of any other.
  std::vector<std::string> configs;
  /// Differs if the sizes for which they are chosen do.
  uint64_t rules = 0;

  bool operator==(const Default&) const = default;
};

using Defaults = std::map<DefaultKey, Default>;

/// Of every group wider than one device.
Defaults group_defaults(const Database& database, std::span<const Family> families);

struct DefaultChange {
  DefaultKey key;
  /// No configurations stand for the family's guesses.
  Default before, after;
};

std::vector<DefaultChange> changed_groups(const Defaults& before, const Defaults& after);

/// The same for those of the devices that have no results of their own for a variant in `tuned`. A key is the device's.
std::vector<DefaultChange> changed_devices(const Defaults& before, const Defaults& after,
                                           std::span<const KnownDevice> devices, Precision precision,
                                           const Database& tuned, std::span<const Family> families);

}  // namespace hone
