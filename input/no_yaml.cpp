// Takes the place of yaml.cpp where LibYAML is missing.
#include "input/missing_library.hpp"
#include "input/yaml.hpp"

namespace hone {

Yaml::Yaml(std::string_view /*text*/) { fail_without("LibYAML", "reading YAML"); }

}  // namespace hone
