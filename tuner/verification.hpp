#pragma once

#include "database/selector.hpp"
#include "tuner/lab.hpp"

namespace hone::tuner {

struct Verified {
  std::string_view family;
  Precision precision;
  std::string variant;
  std::string config;
  /// Empty if it is right.
  std::string failure;
};

/// Checks all that the selector can choose on the device against the host, and returns the device.
/// No precision means all that it supports.
Device verify(LabOptions options, const Selector& selector, std::span<const Family* const> families,
              std::vector<Precision> precisions, const std::function<void(const Verified&)>& report);

}  // namespace hone::tuner
