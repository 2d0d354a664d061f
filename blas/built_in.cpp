#include "blas/built_in.hpp"

#include "tables/embedded.hpp"

namespace hone {

std::shared_ptr<const TableSource> built_in_tables() { return embedded_tables(generated::kShelves); }

}  // namespace hone
