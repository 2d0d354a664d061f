#pragma once

#include "core/input/yaml.hpp"
#include "tuner/workload/findings.hpp"

namespace hone::workload {

/// No generator or Range may yield more problems.
inline constexpr size_t kMaxGenerated = 200'000;

/// Whether the line is plainly one such as "- Exact: [64, 64, 1, 64]", or one such as "TransposeA: True".
bool lists_tensile_sizes(std::string_view line);
bool sets_tensile_type(std::string_view line);

/// Reads the sizes of a Tensile configuration, each with the problem type that governs it.
class TensileReader {
 public:
  explicit TensileReader(Findings& findings) : findings_(findings) {}

  /// A whole file. Calls that are written as in a rocBLAS profile are read too.
  void read(const YamlNode& node);
  /// One line of a file that is not YAML as a whole. False unless its key is that of sizes or of a type.
  bool read_line(std::string_view line);

 private:
  bool take_type(std::string_view key, const YamlNode& value);
  bool take_sizes(std::string_view key, const YamlNode& value);
  void add_exact(const YamlNode& exact);
  void add(const std::vector<int64_t>& sizes, Record record);
  [[nodiscard]] std::string type_value(std::string_view key) const;
  [[nodiscard]] bool is_batched() const;

  Findings& findings_;
  /// By the key in lower case.
  Settings type_;
};

}  // namespace hone::workload
