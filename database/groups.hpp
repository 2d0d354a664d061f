// Which devices answer together for one that was not tuned.
#pragma once

#include <span>
#include <vector>

#include "core/family.hpp"
#include "core/matching.hpp"
#include "database/results.hpp"

namespace hone {

/// A device as a database knows it.
struct KnownDevice {
  Identity identity;
  std::optional<Capabilities> capabilities;

  static KnownDevice of(const Results& results) { return {results.subject.device, results.capabilities}; }
  /// Where the capabilities are unknown, it has those of a common device of its type.
  [[nodiscard]] Device as_device() const;
};

/// One device, or those that are alike in some parts of their identities and in all their traits.
struct Group {
  Identity identity;
  std::string traits;

  auto operator<=>(const Group&) const = default;
};

/// False where the identity lacks the part that the level asks for, such as an architecture.
bool has_group(const Identity& device, DeviceMatch level);

/// For each group, the places of its members among these results.
std::map<Group, std::vector<size_t>> groups_among(std::span<const Results* const> all);

/// For each variant, so many of a group's devices speak for it: those with most problems. That bounds the work of
/// building its table, however large the database.
inline constexpr size_t kMaxRepresentatives = 16;

/// By variant, in the order of their identities.
std::map<std::string, std::vector<const Results*>> representatives(const Family& family,
                                                                   std::span<const Results* const> members);

/// Throws an error that names the results and the problem.
Problem stored_problem(const Family& family, const Results& results, std::string_view text);

/// The device on which a problem was timed, from results that have capabilities. Those list the features of their own
/// precision. Whatever ran in another precision had what it needed, so the device gets all features of that one.
Device measuring_device(const Family& family, const Results& results, const Problem& problem);

}  // namespace hone
