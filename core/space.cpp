#include "core/space.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace hone {

Space::Space(std::vector<Parameter> parameters, Constraint allowed, Repair repair)
    : parameters_(std::move(parameters)), allowed_(std::move(allowed)), repair_(std::move(repair)) {
  for (const Parameter& parameter : parameters_) {
    if (parameter.values.empty() || parameter.values.size() > kMaxValues) {
      throw Error("parameter {} needs from 1 to {} values", excerpt(parameter.name), kMaxValues);
    }
  }
}

double Space::raw_size() const {
  double size = 1;
  for (const Parameter& parameter : parameters_) size *= static_cast<double>(parameter.values.size());
  return size;
}

Point Space::draw(Random& random) const {
  Point point(parameters_.size());
  for (size_t i = 0; i < point.size(); ++i) point[i] = static_cast<uint16_t>(random() % parameters_[i].values.size());
  return point;
}

bool Space::advance(Point& point) const {
  for (size_t i = point.size(); i-- > 0;) {
    if (++point[i] < parameters_[i].values.size()) return true;
    point[i] = 0;
  }
  return false;
}

Settings Space::settings(const Point& point) const {
  Settings settings;
  for (size_t i = 0; i < point.size(); ++i) {
    const Parameter& parameter = parameters_[i];
    settings.set(parameter.name,
                 parameter.words.empty() ? std::to_string(parameter.values[point[i]]) : parameter.words[point[i]]);
  }
  return settings;
}

std::optional<Point> Space::locate(const Settings& settings) const {
  Point point;
  for (const Parameter& parameter : parameters_) {
    const std::string* word = parameter.words.empty() ? nullptr : settings.find(parameter.name);
    const auto value = std::ranges::find(
        parameter.values, word != nullptr ? std::ranges::find(parameter.words, *word) - parameter.words.begin()
                                          : settings.integer(parameter.name).value_or(0));
    if (value == parameter.values.end()) return std::nullopt;
    point.push_back(static_cast<uint16_t>(value - parameter.values.begin()));
  }
  return point;
}

}  // namespace hone
