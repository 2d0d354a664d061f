#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "core/matching.hpp"
#include "database/results.hpp"

namespace hone {

/// The configurations measured on one problem and device, as slowdowns against the best of them.
/// Only such ratios are ever compared across problems and devices. Its text belongs to the Results.
struct Ranking {
  struct Entrant {
    std::string_view config;
    double slowdown;
    bool works;
  };

  std::string_view problem;
  /// The rankings of one Results weigh 1 together: by calls times time if calls are known, else equally.
  double weight = 1;
  double best_microseconds = 0;
  /// In the order of their text.
  std::vector<Entrant> entrants;
  /// What is assumed of a configuration that was not measured: the worst that was, and at least 2.
  double unmeasured = 2;

  [[nodiscard]] const Entrant* find(std::string_view config) const;
  [[nodiscard]] double slowdown(std::string_view config) const;
  [[nodiscard]] std::string_view winner() const;
  /// The slowdown that two measurements of one kernel can show.
  [[nodiscard]] double noise() const;
};

/// Those that gave a wrong answer on any problem.
std::set<std::string_view> wrong_configs(const Results& results);

/// In the order of their problems. Of Hone's own times, only confirmed ones count. Another tuner's count where Hone has
/// none or overlooked its winner, and rows without times come last. A kernel's name limits the rankings to that kernel.
std::vector<Ranking> rankings_of(const Results& results, std::string_view kernel = {});

/// The configurations that work somewhere, by their weighted geometric-mean slowdown, least first.
std::vector<std::string_view> ranked(std::span<const Ranking> rankings);

/// What a further configuration has to gain: anything, or enough beyond noise to be worth the user's compilation.
enum class Thrift : uint8_t { searching, shipping };

/// At most `limit` configurations that between them lose least, most useful first.
std::vector<std::string_view> covering_set(std::span<const Ranking> rankings, size_t limit, Thrift thrift);

/// How many configurations the range rules of one precision and variant may use. Each may cost the user a compilation.
inline constexpr size_t kMaxKernelSet = 16;

std::string_view name(DeviceMatch match);

}  // namespace hone
