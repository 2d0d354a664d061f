#pragma once

#include "core/element.hpp"
#include "core/platform/files.hpp"

namespace hone::spec {

/// Where the elements of a file lie, and what they are.
struct ArrayLayout {
  ElementType type;
  size_t offset;
  int64_t count;
};

/// Reads the header of a file that numpy.save wrote. A complex number counts as two elements.
ArrayLayout npy_layout(const Path& file);

}  // namespace hone::spec
