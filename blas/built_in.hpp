#pragma once

#include <span>

#include "database/table.hpp"

namespace hone {

/// The tables that the build generated from database/data/.
std::span<const Table> built_in_tables();

}  // namespace hone
