// KTT's results, whose JSON and XML hold the same fields.
#pragma once

#include "database/import/importer.hpp"

namespace hone {

struct KttMetadata {
  std::string device, platform;
  double microseconds_per_unit;
};

void add_ktt_result(Importer& importer, const KttMetadata& metadata, const Config& config, std::string_view status,
                    double duration);

}  // namespace hone
