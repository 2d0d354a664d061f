#pragma once

#include <stdexcept>

#include "core/text.hpp"

namespace hone {

/// A failure whose message is written for the user.
class Error : public std::runtime_error {
 public:
  explicit Error(std::string_view message) : std::runtime_error(std::string(message)) {}
  template <typename First, typename... Rest>
  Error(fmt::format_string<const First&, const Rest&...> pattern, const First& first, const Rest&... rest)
      : std::runtime_error(formatted(pattern, first, rest...)) {}
};

/// The request itself is wrong, rather than a file or a device.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// Runs `action`, and puts the place before the message of whatever it throws.
template <typename Action>
auto located(std::string_view place, Action&& action) {
  try {
    return action();
  } catch (const std::exception& failure) {
    throw Error("{}: {}", place, failure.what());
  }
}

}  // namespace hone
