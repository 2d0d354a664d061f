#pragma once

#include <vector>

#include "library/python/arrays.hpp"

namespace hone::python {

/// OpenCL keeps a plain buffer alive for a queued call. But a pool hands its block to the next array, and memory of the
/// host is freed, as soon as Python drops the owner.
bool needs_holding(nb::handle memory);

/// Drops the objects once the event has ended.
void hold_until(cl_event event, std::vector<nb::object> objects);

}  // namespace hone::python
