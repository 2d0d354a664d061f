// device_name.h for C++. Standalone headers carry a copy of both files, so this one is C++17.
#ifndef HONE_DEVICE_NAME_V2
#define HONE_DEVICE_NAME_V2

#include <algorithm>
#include <string>
#include <string_view>

#ifndef HONE_DEVICE_NAME_C_V1
#include "core/device_name.h"
#endif

namespace hone::naming {

inline std::string plain_device_name(std::string_view raw) {
  std::string name = std::string(raw).append(HONE_NAME_GROWTH, '\0');
  hone_plain_device_name(name.data());
  return name.substr(0, name.find('\0'));
}

inline std::string_view implied_vendor(std::string_view text) { return hone_implied_vendor(std::string(text).c_str()); }

}  // namespace hone::naming

#endif
