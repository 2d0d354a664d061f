#pragma once

#include <string>

#include "database/bulk_json.hpp"
#include "database/results.hpp"

namespace hone {

inline constexpr std::string_view kResultsFormat = "hone-results";
inline constexpr int64_t kResultsSchema = 1;

/// The format of docs/schemas/results.schema.json. Equal results give equal bytes.
std::string results_text(const Results& results);
Results results_from(const BulkValue& bulk);

}  // namespace hone
