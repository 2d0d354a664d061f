#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "core/platform/files.hpp"
#include "core/space.hpp"

namespace hone::tuner {

/// A search space in which everything was measured.
struct Landscape {
  std::vector<Parameter> parameters;
  /// Empty where the configuration failed.
  std::map<Point, std::optional<double>> times;

  /// From CSV with a column for each parameter, and time_ms.
  static Landscape read(const Path& file);

  struct Sample {
    Settings parameters;
    /// Empty for a failure.
    std::optional<double> milliseconds;
  };
  static Landscape of(std::span<const Sample> samples);
  [[nodiscard]] double optimum() const;
};

struct ReplayOptions {
  std::string_view strategy;
  size_t evaluations = 100;
  size_t seeds = 20;
  size_t batch = 8;
};

struct Replay {
  /// For each seed, the optimum divided by the best time found; 0 if nothing worked.
  std::vector<double> fractions;
  double thinking_ms_per_trial = 0;
};

Replay replay(const Landscape& landscape, const ReplayOptions& options);

}  // namespace hone::tuner
