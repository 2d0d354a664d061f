#include "core/catalogue.hpp"

#include "core/error.hpp"

namespace hone {

Catalogue::Catalogue(std::vector<Family> families) : families_(std::move(families)) {
  for (const Family& family : families_) {
    if (find(family.name) != &family) throw Error("two families are named '{}'", excerpt(family.name));
    if (const size_t axes = family.routine->axes().size(); axes > Sizes().size())
      throw Error("{} has {} axes, and range rules decide on at most {}", family.name, axes, Sizes().size());
  }
}

Catalogue Catalogue::with(Family family) const {
  std::vector<Family> all = families_;
  all.push_back(std::move(family));
  return Catalogue(std::move(all));
}

const Family* Catalogue::find(std::string_view name) const {
  const auto found =
      std::ranges::find_if(families_, [&](const Family& family) { return same_ignoring_case(family.name, name); });
  return found != families_.end() ? &*found : nullptr;
}

const Family& Catalogue::named(std::string_view name) const {
  if (const Family* family = find(name)) return *family;
  std::vector<std::string_view> names;
  names.reserve(families_.size());
  for (const Family& family : families_) names.push_back(family.name);
  throw UsageError("unknown family '{}': Hone has kernels for {}", excerpt(name), join(names, ", "));
}

}  // namespace hone
