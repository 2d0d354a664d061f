#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/platform/path.hpp"

namespace hone::cli {

inline constexpr int kFailed = 1;
inline constexpr int kWrongUsage = 2;

struct Option {
  enum class Kind : uint8_t {
    value,
    required,
    list,
    required_list,
    /// A list that takes all the words after it, even where the command takes files.
    words,
    /// A command line of its own: all that follows "--".
    trailing,
    flag
  };

  /// Separated by commas. The first, less its dashes, is the key; one without dashes is positional.
  std::string_view names;
  std::string_view placeholder;
  std::string_view help;
  Kind kind = Kind::value;
  /// If not empty, only --help-all shows the option, under this heading.
  std::string_view group = {};

  [[nodiscard]] std::string_view key() const;
};
using Options = std::vector<Option>;

inline Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline Options grouped(std::string_view heading, Options options) {
  for (Option& option : options) option.group = heading;
  return options;
}

/// What was given, by key. Values that cannot be read throw a UsageError.
class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;
  explicit Arguments(Values values) : values_(std::move(values)) {}

  [[nodiscard]] bool has(std::string_view key) const { return values_.contains(key); }
  [[nodiscard]] std::string text(std::string_view key, std::string_view otherwise = {}) const;
  [[nodiscard]] Path path(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> list(std::string_view key) const;
  /// The values of a list, split at commas too.
  [[nodiscard]] std::vector<std::string> words(std::string_view key) const;
  [[nodiscard]] int64_t integer(std::string_view key, int64_t otherwise, int64_t low, int64_t high) const;
  /// Such as 90, 90s, 5m or 1h.
  [[nodiscard]] double seconds(std::string_view key, double otherwise) const;
  /// One of the words, of which the first is the default.
  [[nodiscard]] std::string choice(std::string_view key, std::span<const std::string_view> allowed) const;

 private:
  Values values_;
};

struct Command {
  std::string_view name;
  std::string_view about;
  std::string_view example;
  Options options;
  /// Returns the exit status.
  std::function<int(const Arguments&)> run;
  std::vector<Command> subcommands = {};
};

/// Runs what the command line asks for, reports what it throws, and returns the exit status.
/// The single argument "worker" makes the process one of the tuner's workers.
int run_program(const Command& program, int argc, char** argv);

/// A line on standard error.
void note(std::string_view text);

}  // namespace hone::cli
