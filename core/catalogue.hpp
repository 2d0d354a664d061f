#pragma once

#include <string_view>
#include <vector>

#include "core/family.hpp"

namespace hone {

/// The families that a program works with, whether compiled in or loaded from a file. It is a range of them.
class Catalogue {
 public:
  /// Throws if two have the same name, or a routine has more axes than range rules can decide on.
  explicit Catalogue(std::vector<Family> families);

  /// A catalogue with one family more.
  [[nodiscard]] Catalogue with(Family family) const;

  /// In any letter case. Null if there is no such family.
  [[nodiscard]] const Family* find(std::string_view name) const;
  /// Throws if there is no such family.
  [[nodiscard]] const Family& named(std::string_view name) const;

  [[nodiscard]] auto begin() const { return families_.begin(); }
  [[nodiscard]] auto end() const { return families_.end(); }

 private:
  std::vector<Family> families_;
};

}  // namespace hone
