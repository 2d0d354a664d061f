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

struct VerifyOptions {
  LabOptions lab;
  const Selector* selector = nullptr;
  std::vector<const Family*> families;
  /// Empty for all that the device supports.
  std::vector<Precision> precisions;
  /// If there are any, they are checked instead of the families' ragged problems.
  std::vector<workload::Item> problems = {};
};

struct VerifyObserver {
  /// Called before anything is compiled, with the sources of the tables that have something for the device.
  std::function<void(const Device&, const std::set<std::string>&)> begins;
  /// Called often, with the configurations checked so far and all of them.
  std::function<void(size_t, size_t)> progress;
  std::function<void(const Verified&)> result;
  std::function<void(const std::string&)> note;
};

struct Verification {
  Device device;
  /// As a run, for the database that offered those configurations.
  Database failures;
};

/// Checks all that the selector can choose on the device against the host.
Verification verify(VerifyOptions options, const VerifyObserver& observer);

}  // namespace hone::tuner
