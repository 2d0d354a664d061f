// A verdict on a configuration holds only for the inputs and answers that it was reached with.
#pragma once

#include <map>
#include <mutex>

#include "core/family.hpp"
#include "database/results.hpp"
#include "kernels/spec/spec.hpp"

namespace hone::spec {

/// Whether a kernel's text declares any local memory.
bool mentions_local_memory(const Spec& spec);

/// Tells what a spec's kernel is compared with today. Reads each of its data files once.
class References {
 public:
  References(std::shared_ptr<const Spec> spec, const Family& family);

  /// Its data is empty if a file cannot be read, as where a program ships without them.
  [[nodiscard]] Reference of(const Problem& problem) const;

  /// The family's results in its present version, less the runs whose reference has changed since.
  [[nodiscard]] Database valid_part(Database database) const;

 private:
  [[nodiscard]] std::set<std::string> refuted_defaults(const Results& results) const;

  std::shared_ptr<const Spec> spec_;
  Family family_;
  /// Empty unless the default gives answers.
  std::string default_;
  mutable std::mutex mutex_;
  mutable std::map<Path, uint64_t> hashes_;
};

}  // namespace hone::spec
