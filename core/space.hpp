#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "core/settings.hpp"

namespace hone {

struct Parameter {
  std::string name;
  std::vector<int64_t> values;
  /// False if the value reaches the kernel only as an argument, so that trying another costs no compilation.
  bool compiled = true;
  /// For a parameter that is no integer: what its values stand for. They then count from 0.
  std::vector<std::string> words = {};
};

/// For each parameter, an index into its values.
using Point = std::vector<uint16_t>;
using Random = std::mt19937_64;

/// The combinations of some parameters' values that a constraint allows. Never enumerated up front.
class Space {
 public:
  using Constraint = std::function<bool(const Point&)>;
  /// Gives a combination near this one that is likely to be allowed, if it knows any.
  using Repair = std::function<std::optional<Point>(const Point&)>;
  static constexpr size_t kMaxValues = UINT16_MAX;

  Space(std::vector<Parameter> parameters, Constraint allowed, Repair repair = {});

  [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }
  [[nodiscard]] bool allows(const Point& point) const { return allowed_(point); }
  [[nodiscard]] std::optional<Point> repaired(const Point& point) const {
    return repair_ ? repair_(point) : std::nullopt;
  }
  /// The number of combinations before the constraint.
  [[nodiscard]] double raw_size() const;

  /// Any combination, allowed or not.
  [[nodiscard]] Point draw(Random& random) const;
  /// Steps through all combinations like an odometer; false after the last.
  bool advance(Point& point) const;

  [[nodiscard]] Settings settings(const Point& point) const;
  /// Empty if a value is not in the space.
  [[nodiscard]] std::optional<Point> locate(const Settings& settings) const;

 private:
  std::vector<Parameter> parameters_;
  Constraint allowed_;
  Repair repair_;
};

}  // namespace hone
