#include "blas/built_in.hpp"

#include "tables/tables.hpp"

namespace hone {

std::span<const Table> built_in_tables() { return generated::kTables; }

}  // namespace hone
