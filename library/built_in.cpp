#include "library/built_in.hpp"

#include "tables/tables.hpp"

namespace hone {

std::shared_ptr<const TableSource> built_in_tables() { return embedded_tables(generated::kTables); }

}  // namespace hone
