#pragma once

#include "database/table_builder.hpp"
#include "report/chart.hpp"

namespace hone::report {

/// Which families and precisions each device has results for.
void add_coverage(Node section, const Database& database);
void add_failures(Node section, const Database& database);

/// Each problem's winner beside what ran before. With a family, also a chart of speed by size.
void add_speeds(Node section, Node charts, const Results& results, const Family* family);
/// How soon each problem's search came near its best time.
void add_progress(Node charts, const Results& results);
/// Which kernel the range rules choose over two of the sizes, for each variant.
void add_kernel_maps(Node section, const Results& results, const Family& family, const Table& table);

}  // namespace hone::report
