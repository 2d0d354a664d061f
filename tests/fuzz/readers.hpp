// Each reader of users' files, with what the commands then do with its result.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/platform/files.hpp"

namespace hone::test {

struct Reader {
  /// Also its folder in seeds/.
  std::string_view name;
  /// The folder that holds the file is free for other files.
  void (*read)(const Path& file);
};

std::span<const Reader> readers();

struct Reading {
  /// Empty if the input was taken.
  std::string refusal;
  /// Whether the refusal is some library's exception or a broken promise, rather than a message for the user.
  bool is_fault = false;
};

Reading try_reader(const Reader& reader, const Path& folder, std::string_view input);

}  // namespace hone::test
