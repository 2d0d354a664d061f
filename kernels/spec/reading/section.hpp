#pragma once

#include <span>

#include "core/json.hpp"
#include "kernels/spec/expression/expression.hpp"

namespace hone::spec {

/// An object in a spec, which knows its place. Keys and words match in any letter case, and null counts as absent.
class Section {
 public:
  /// `keys` are those that it may have, between blanks. Others are noted.
  Section(const Json& json, std::string prefix, std::string_view keys, std::vector<std::string>& notes);

  [[nodiscard]] const Json* find(std::string_view key) const;
  [[nodiscard]] bool has(std::string_view key) const { return find(key) != nullptr; }
  /// These throw if the key is missing or its value is of another type.
  [[nodiscard]] const Json& at(std::string_view key) const;
  [[nodiscard]] std::string text(std::string_view key) const;
  [[nodiscard]] std::string identifier(std::string_view key) const;
  [[nodiscard]] double number(std::string_view key) const;
  /// From text or from a number.
  [[nodiscard]] Expression expression(std::string_view key, const Names& names) const;
  /// The index of the value among the words, which are separated by blanks.
  [[nodiscard]] size_t choice(std::string_view key, std::string_view words) const;
  [[nodiscard]] Section section(std::string_view key, std::string_view keys) const;

  /// These are empty if the key is missing. One value stands for a list of one.
  [[nodiscard]] std::vector<Section> sections(std::string_view key, std::string_view keys, size_t limit) const;
  [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;

  /// Such as "a.json: KernelSpecification.Arguments[2].Size".
  [[nodiscard]] std::string place(std::string_view key) const { return formatted("{}{}", prefix_, excerpt(key)); }

  template <typename... Values>
  [[noreturn]] void fail(std::string_view key, fmt::format_string<const Values&...> pattern,
                         const Values&... values) const {
    throw Error("{}: {}", place(key), formatted(pattern, values...));
  }

 private:
  [[noreturn]] void refuse_type(std::string_view key, const Json& value, std::string_view wanted) const;
  [[nodiscard]] std::vector<const Json*> elements(std::string_view key) const;

  const Json* json_;
  std::string prefix_;
  std::vector<std::string>* notes_;
};

/// Whether a word is one of those, in any letter case, and which.
std::optional<size_t> index_among(std::string_view word, std::string_view words);

}  // namespace hone::spec
