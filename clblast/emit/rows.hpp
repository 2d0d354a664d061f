#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "clblast/families.hpp"
#include "database/results.hpp"

namespace hone::codegen {

/// Major, minor and patch.
using ClblastRelease = std::array<int64_t, 3>;
inline constexpr ClblastRelease kNewestClblast = {1, 7, 0};

/// The rows that a database gives one of CLBlast's headers, in CLBlast's own spelling and nesting.
struct ClblastRows {
  struct Row {
    std::vector<int64_t> values;
    /// False for a default, and for a row that was only read from another header.
    bool measured = false;
  };
  /// By device; the default has an empty name.
  using Architecture = std::map<std::string, Row>;
  /// By architecture; "default" is the vendor's.
  using Vendor = std::map<std::string, Architecture>;

  /// By name and type; {"default", "All"} is the global default.
  std::map<std::pair<std::string, std::string>, Vendor> vendors;
  std::vector<std::string> notes;
};

/// `devices` are the results of one family in one precision. Leaves out what the release cannot use safely.
ClblastRows clblast_rows(const ClblastFamily& family, std::span<const Results* const> devices, ClblastRelease release);

}  // namespace hone::codegen
