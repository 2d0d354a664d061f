#pragma once

#include <string>

#include "database/bulk_json.hpp"
#include "database/results.hpp"

namespace hone {

inline constexpr std::string_view kResultsFormat = "hone-results";
inline constexpr int64_t kResultsSchema = 3;

/// The format of docs/schemas/results.schema.json. Equal results give equal bytes.
std::string results_text(const Results& results);
/// Of any schema. Measurements that name no run become one without a date, which is older than any other.
Results results_from(const BulkValue& bulk);

Json capabilities_json(const Capabilities& capabilities);
Capabilities capabilities_from(const Json& json);

inline std::string spellings_key(const Origin& origin) { return origin.name + "_spellings"; }

/// The device as the file spells it, which an earlier release may have done differently.
Identity stored_identity(const BulkValue& bulk);

}  // namespace hone
