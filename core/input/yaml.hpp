#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace hone {

inline constexpr size_t kMaxYamlBytes = size_t{64} << 20U;

struct YamlNode {
  enum class Kind : uint8_t { scalar, sequence, mapping };

  Kind kind = Kind::scalar;
  size_t line = 0;
  std::string text;
  /// A sequence's elements, or a mapping's keys and values in turn. An alias is the node that it names.
  std::vector<const YamlNode*> children;

  /// A mapping's keys and values, with those that it merges in through "<<" first. Empty for other nodes.
  [[nodiscard]] std::vector<std::pair<std::string_view, const YamlNode*>> entries() const;
  /// In any letter case; null if there is no such key.
  [[nodiscard]] const YamlNode* find(std::string_view key) const;
};

/// The documents of a YAML text, as one sequence.
class Yaml {
 public:
  /// Throws an error that names the line.
  explicit Yaml(std::string_view text);
  Yaml(const Yaml&) = delete;

  [[nodiscard]] const YamlNode& documents() const { return nodes_.front(); }

 private:
  std::deque<YamlNode> nodes_;
};

}  // namespace hone
