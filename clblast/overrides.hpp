#pragma once

#include "database/store.hpp"

namespace hone {

/// The arguments of one call of CLBlast's OverrideParameters.
struct ClblastOverride {
  /// The label of the device's identity.
  std::string_view device;
  int precision;
  /// A configuration whose kernel is the name that CLBlast gives the family.
  std::string_view config;
};

/// Visits the fastest parameters of each CLBlast family, device and precision that are safe in every release.
void for_each_clblast_override(const Store& store, const std::function<void(const ClblastOverride&)>& visit,
                               const std::function<bool(const Identity&)>& wanted = {});

}  // namespace hone
