#pragma once

#include "core/error.hpp"
#include "database/groups.hpp"
#include "database/table.hpp"

namespace hone {

/// A database folder is missing, or a file in it is damaged.
class BadDatabase : public Error {
 public:
  using Error::Error;
};

/// Where a Selector gets its tables. A source does no work for the families, precisions and devices that nobody asks
/// about. Thread-safe.
class TableSource {
 public:
  virtual ~TableSource() = default;

  /// Tables that between them have all entries of the group that suit the device's traits. They live as long as this.
  [[nodiscard]] virtual std::vector<const Table*> find(const Family& family, Precision precision, const Identity& group,
                                                       const Device& device) const = 0;
  /// Those with results of any family in this precision. One may be listed several times.
  [[nodiscard]] virtual std::vector<KnownDevice> devices(Precision precision) const = 0;
  /// What was measured on this very device, in any precision.
  [[nodiscard]] virtual std::optional<Speeds> speeds(const Identity& device) const {
    for (const Precision precision : kPrecisions) {
      for (const KnownDevice& known : devices(precision)) {
        if (known.identity == device && known.capabilities && known.capabilities->speeds)
          return known.capabilities->speeds;
      }
    }
    return std::nullopt;
  }
};

}  // namespace hone
