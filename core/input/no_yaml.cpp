// Takes the place of yaml.cpp where LibYAML is missing.
#include "core/input/missing_library.hpp"
#include "core/input/yaml.hpp"

namespace hone {

Yaml::Yaml(std::string_view /*text*/) { fail_without("LibYAML", "reading YAML"); }

}  // namespace hone
