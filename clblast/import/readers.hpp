#pragma once

#include "clblast/families.hpp"
#include "database/import/importer.hpp"

namespace hone {

/// Where a file's rows go.
Results& clblast_results(Importer& importer, std::string_view family, Precision precision, const Identity& spelling);

/// The parameters that a family gained over the releases, with the values that earlier kernels behave like.
std::span<const std::pair<std::string_view, int64_t>> later_parameters(const ClblastFamily& family);

void read_clblast_tuner_file(const BulkValue& bulk, Importer& importer);
void read_clblast_database(const BulkValue& bulk, Importer& importer);
void read_clblast_header(std::string_view text, Importer& importer);

}  // namespace hone
