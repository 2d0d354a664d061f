#pragma once

#include <memory>

#include "database/table_source.hpp"

namespace hone {

/// The tables that the build generated from database/data/.
std::shared_ptr<const TableSource> built_in_tables();

}  // namespace hone
