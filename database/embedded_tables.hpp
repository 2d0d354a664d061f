#pragma once

#include <memory>

#include "database/table_source.hpp"

namespace hone {

/// What hone-generate writes for one family and precision: a TablePacker's bytes. Without a family, it is the
/// precision's devices as JSON.
struct EmbeddedBytes {
  std::string_view family;
  Precision precision;
  /// Compilers limit the length of one string.
  std::span<const std::string_view> chunks;
};

std::shared_ptr<const TableSource> embedded_tables(std::span<const EmbeddedBytes> all);

}  // namespace hone
