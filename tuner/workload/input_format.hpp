#pragma once

#include <array>

#include "tuner/workload/workload.hpp"

namespace hone::workload {

enum class InputFormat : uint8_t { log, table, yaml, rocfft };

/// In that order.
inline constexpr std::array<std::string_view, 4> kInputFormatNames = {"log", "table", "yaml", "rocfft"};

inline std::string_view name(InputFormat format) { return kInputFormatNames.at(static_cast<size_t>(format)); }

/// That of the first line that only one format can have. `head` is the beginning of a file.
InputFormat format_of(std::string_view head, const Context& context);

/// Whether a value may span lines, so that the file has to be read as a whole.
bool looks_like_yaml(std::string_view head);

}  // namespace hone::workload
