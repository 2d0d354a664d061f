#pragma once

#include "core/platform/files.hpp"
#include "database/bulk_json.hpp"

namespace hone {

class Importer;

/// Another library whose tuning data a database can hold, under an origin of its name.
class ExternalLibrary {
 public:
  virtual ~ExternalLibrary() = default;

  /// As people write it. Its origin is the same in lower case.
  [[nodiscard]] virtual std::string_view name() const = 0;
  [[nodiscard]] virtual bool has_family(std::string_view family) const = 0;

  /// The files that hold tuning data, if the folder is a checkout of the library; otherwise empty.
  [[nodiscard]] virtual std::vector<Path> files_of_checkout(const Path& folder) const = 0;
  /// These return false for a file that is not the library's.
  virtual bool read_json(const BulkValue& json, Importer& importer) const = 0;
  virtual bool read_text(std::string_view text, Importer& importer) const = 0;
};

}  // namespace hone
