#pragma once

#include <cstdint>
#include <string_view>

namespace hone {

/// One value of a problem, with all that readers and commands need to know about it.
struct Field {
  enum class Kind : uint8_t {
    label,   ///< one of a few words; problems with different labels are tuned apart
    size,    ///< a length or a count
    option,  ///< changes the result but not which kernel is best; stored only where it differs from the default
    layout,  ///< how an operand lies in memory; stored only where it differs from the default
    hint,    ///< steers the search, and is no part of what a measurement is filed under
  };
  /// What a field means in BLAS, whose benchmarks and logs have conventions for each.
  enum class Role : uint8_t {
    other,
    operation,
    batch,
    leading_dimension,
    input_stride,
    output_stride,
    increment,
    offset,
    operand_type
  };

  std::string_view name;
  Kind kind;
  std::string_view help = {};
  /// For a label or an option: its words, separated by blanks. The problem holds the word's index.
  std::string_view labels = {};
  /// Other spellings of those words, as "yes=true no=false".
  std::string_view synonyms = {};
  /// Other names, as flags and columns, separated by blanks.
  std::string_view aliases = {};
  Role role = Role::other;
  /// For a size: whether each of its values has programs of its own, and so a search of its own.
  bool compiled = false;
  /// Whether its flag alone names no problem, and only fills in what listed problems leave out.
  bool is_default_for_lists = false;
  /// The name of a list that can give this field with its neighbours, as "length" does in "length=48,20".
  std::string_view list = {};
  /// Its place in that list, counted from the end.
  uint8_t place_in_list = 0;
  /// For a size: the name of a value that gives the product of all sizes, from which this one then follows.
  std::string_view total = {};
};

}  // namespace hone
