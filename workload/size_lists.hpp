#pragma once

#include <string_view>
#include <vector>

#include "workload/workload.hpp"

namespace hone::workload {

/// No generator or Range line may yield more problems.
inline constexpr size_t kMaxGenerated = 200'000;

/// Reads the Exact and Range lines of a Tensile configuration, with the type and transposes stated before them.
class SizeListReader {
 public:
  /// False for any other line.
  bool read(std::string_view line, Workload& workload, const Context& context);

 private:
  void add(const std::vector<int64_t>& sizes, Workload& workload, const Context& context) const;

  Settings problem_type_;
};

}  // namespace hone::workload
