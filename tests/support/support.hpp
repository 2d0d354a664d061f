#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "core/family.hpp"
#include "core/input/csv.hpp"
#include "core/platform/files.hpp"
#include "core/platform/scratch_folder.hpp"
#include "database/results.hpp"
#include "tests/support/devices.hpp"

template <>
struct doctest::StringMaker<std::string_view> {
  static String convert(std::string_view text) { return std::string(text).c_str(); }
};

namespace hone::test {

/// A folder that lasts as long as a test.
class Sandbox {
 public:
  [[nodiscard]] const Path& path() const { return folder_.path(); }
  Path operator/(const Path& name) const { return path() / name; }
  Path write(const Path& name, std::string_view text) const {  // NOLINT(modernize-use-nodiscard)
    write_file(path() / name, text);
    return path() / name;
  }
  /// The files below a folder of the sandbox, with their content.
  [[nodiscard]] std::map<std::string, std::string> contents(const Path& name) const;

  struct Run {
    int status;
    std::string out, err;
  };
  /// Runs shell commands in the sandbox, with the built programs on the path. `faulty` before one preloads
  /// faulty_driver.cpp.
  Run run(std::string_view command) const;  // NOLINT(modernize-use-nodiscard)
  /// The same for a command that has to succeed; returns its output.
  std::string ok(std::string_view command) const;  // NOLINT(modernize-use-nodiscard)

 private:
  ScratchFolder folder_;
};

/// How many lines have all the parts.
size_t count_lines(std::string_view text, std::initializer_list<std::string_view> parts);

using Records = std::vector<std::map<std::string, std::string>>;
Records csv_records(std::string_view text);

/// The message of what the action throws; empty if it does not.
template <typename Action>
std::string error_of(Action&& action) {
  try {
    action();
  } catch (const std::exception& failure) {
    return failure.what();
  }
  return "";
}

#define CHECK_MENTIONS(text, part)                                           \
  [](const std::string& whole, std::string_view wanted) {                    \
    CHECK_MESSAGE(hone::contains(whole, wanted), whole, " lacks: ", wanted); \
  }(text, part)

/// How many times the seeded tests repeat with new samples.
inline size_t test_rounds() { return static_cast<size_t>(parse_integer(environment("HONE_TEST_ROUNDS")).value_or(1)); }

/// A function that gives one of the values that it is called with.
inline auto drawing_with(Random& random) {
  return [&random](std::initializer_list<int64_t> values) { return values.begin()[random() % values.size()]; };
}

const Family& gemm_family();
Problem gemm_problem(std::string_view text, Precision precision = Precision::f32);

/// The public data beside the checkout, which may be absent.
Path shared_data(const Path& name = {});
inline bool lacks_shared_data() { return !exists(shared_data()); }

}  // namespace hone::test
