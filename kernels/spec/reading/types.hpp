#pragma once

#include "kernels/spec/reading/reader.hpp"

namespace hone::spec {

/// Whether so many values fill a vector. Three do for one that is padded to four.
bool is_value_count(size_t count, int64_t lanes);

/// Gives an argument its type and lanes, and one with Fields its members.
void read_type(const Section& entry, const Reading& reading, KernelArgument& argument);

}  // namespace hone::spec
