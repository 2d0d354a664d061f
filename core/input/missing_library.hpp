#pragma once

#include "core/error.hpp"

namespace hone {

[[noreturn]] inline void fail_without(std::string_view library, std::string_view feature) {
  throw Error("{} needs {}, which this hone was built without", feature, library);
}

}  // namespace hone
