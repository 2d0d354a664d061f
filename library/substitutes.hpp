#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <set>

#include "database/selector.hpp"

namespace hone {

/// Spares a first run most of its compilations. Once a process has compiled a few kernels of a family, a problem whose
/// best kernel is not compiled gets one that is, if that is estimated to be nearly as fast. It keeps that kernel for
/// the rest of the process, so that a call gives the same bits each time. Each later run compiles a few more.
/// Thread-safe.
class Substitutes {
 public:
  using IsCached = std::function<bool(const ProgramSource&)>;

  /// Replaces the choice, or else takes note that it is about to be compiled. To compile ahead of time, say that every
  /// program is cached.
  void consider(const Family& family, const Device& device, const Problem& problem, Choice& choice,
                const IsCached& is_cached);
  void clear();

 private:
  /// Of one family and precision on one device.
  struct Kernels {
    /// The keys of the programs that are compiled.
    std::set<std::string> programs;
    /// By variant.
    std::map<std::string, std::vector<Config>> configs;
    std::map<Problem, Config> substituted;
    int compilations = 0;

    [[nodiscard]] bool has_programs_of(const Schedule& schedule) const;
    [[nodiscard]] std::optional<Config> nearly_as_fast(const Family& family, const Device& device,
                                                       const Problem& problem, double cycles);
  };

  std::mutex mutex_;
  std::map<std::tuple<const Family*, Precision, Identity>, Kernels> kernels_;
};

}  // namespace hone
