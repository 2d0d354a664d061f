#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hone {

/// Named values in name order. Their text, such as "k=8 m=64", is how problems and configurations
/// are stored, so equal settings always have equal text.
class Settings {
 public:
  using Entry = std::pair<std::string, std::string>;

  Settings() = default;
  Settings(std::initializer_list<std::pair<std::string_view, int64_t>> numbers);
  static Settings parse(std::string_view text);

  void set(std::string_view name, std::string_view value);
  void set(std::string_view name, int64_t value);
  void erase(std::string_view name);

  [[nodiscard]] const std::string* find(std::string_view name) const;
  /// Empty if the name is absent or its value is not an integer.
  [[nodiscard]] std::optional<int64_t> integer(std::string_view name) const;
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] std::string text() const;

  bool operator==(const Settings&) const = default;

 private:
  std::vector<Entry> entries_;
};

/// A kernel and its parameters. Its text is "tiled DEPTH=16 STAGES=2".
struct Config {
  std::string kernel;
  Settings parameters;

  static Config parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  /// A parameter that is absent reads as 0, so that a kernel can gain one without invalidating stored rows.
  [[nodiscard]] int64_t operator[](std::string_view name) const { return parameters.integer(name).value_or(0); }

  bool operator==(const Config&) const = default;
};

/// Whether Config::text() could have given this. Much cheaper than parsing it.
bool is_config_text(std::string_view text);

}  // namespace hone
