#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/precision.hpp"
#include "core/text.hpp"

namespace hone {

/// A device's name as a row holds it: cut and trimmed. Some AMD drivers report none, and CLBlast then matches a row of
/// blanks; that name is one blank, as only a default's is empty.
inline std::string row_name(std::string_view device) {
  constexpr size_t kLength = 50;
  const std::string_view name = trim(trim(device).substr(0, kLength));
  return name.empty() ? " " : std::string(name);
}

/// The structure of one of CLBlast's generated <family>_<precision>.hpp files, with the place of each
/// part, so that a row can be changed and every other byte left alone.
struct ClblastLayout {
  /// From the opening brace to just past the closing one.
  struct Extent {
    size_t begin = 0;
    size_t end = 0;
    /// The closing brace of the list in it, and whether that list is empty or ends with a comma.
    size_t list_end = 0;
    bool list_is_open = true;
  };
  struct Row {
    Extent extent;
    std::string name;  ///< empty for a default
    std::vector<int64_t> values;
  };
  struct Architecture {
    Extent extent;
    std::string name;
    std::vector<Row> rows;
  };
  struct Vendor {
    Extent extent;
    std::string type;  ///< as after kDeviceType
    std::string name;
    std::vector<Architecture> architectures;
  };

  std::string entry_name;
  Precision precision = Precision::f32;
  std::vector<std::string> parameter_names;
  Extent vendor_list;
  std::vector<Vendor> vendors;

  /// Throws an error that names the line.
  static ClblastLayout parse(std::string_view text);
};

}  // namespace hone
