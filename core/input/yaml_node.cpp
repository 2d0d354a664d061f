#include <algorithm>

#include "core/error.hpp"
#include "core/input/yaml.hpp"

namespace hone {

std::vector<std::pair<std::string_view, const YamlNode*>> YamlNode::entries() const {
  std::vector<std::pair<std::string_view, const YamlNode*>> merged;
  std::vector<std::pair<std::string_view, const YamlNode*>> own;
  for (size_t i = 0; kind == Kind::mapping && i + 1 < children.size(); i += 2) {
    const YamlNode* value = children[i + 1];
    if (children[i]->text != "<<") {
      own.emplace_back(children[i]->text, value);
      continue;
    }
    for (const YamlNode* source : value->kind == Kind::sequence ? value->children : std::vector{value}) {
      const auto more = source->entries();
      merged.insert(merged.begin(), more.begin(), more.end());
    }
  }
  own.insert(own.begin(), merged.begin(), merged.end());
  return own;
}

const YamlNode* YamlNode::find(std::string_view key) const {
  const YamlNode* found = nullptr;
  for (const auto& entry : entries()) found = same_ignoring_case(entry.first, key) ? entry.second : found;
  return found;
}

}  // namespace hone
