#pragma once

#include "core/input/yaml.hpp"
#include "tuner/workload/findings.hpp"

namespace hone::workload {

/// No generator or Range may yield more problems.
inline constexpr size_t kMaxGenerated = 200'000;

/// Reads the sizes of a Tensile configuration, each with the problem type that governs it.
class TensileReader {
 public:
  explicit TensileReader(Findings& findings) : findings_(findings) {}

  /// A whole file. Calls that are written as in a rocBLAS profile are read too.
  void read(const YamlNode& node);
  /// A line such as "- Exact: [64, 64, 1, 64]" or "TransposeA: True" among lines of other formats. False for any other.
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
