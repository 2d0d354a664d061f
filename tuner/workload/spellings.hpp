#pragma once

#include <span>

#include "core/family.hpp"

// The many ways in which people and programs write the same name or value.
namespace hone::workload {

/// Lower case, without dashes, blanks and underscores, and with synonyms made one. Fields have their own aliases.
std::string plain_key(std::string_view key);

/// Whether a plain key is the field's name or one of its aliases.
bool names_field(std::string_view key, const Field& field);
/// Whether a plain key names a list of fields in any family, as "length" does. With `of_sizes`, only a list of sizes.
bool names_list(std::string_view key, std::span<const Family> families, bool of_sizes = false);

/// Hone's name for a type such as f32_r, double, fp16 or torch.bfloat16, or else the text in lower case.
std::string type_name(std::string_view text);
/// Whether a type is f32 that may be multiplied with 10 bits of mantissa, which AMD calls xf32.
bool is_tf32(std::string_view type);

/// Routine::assign for a label's synonyms, and for numbers as spreadsheets write them.
void assign_field(const Routine& routine, Problem& problem, size_t field, std::string_view text);

/// Takes "2", "0,5", "(1:0)", "(1,0)" and "'(1: 0)'". Empty for NaN, which logs give for a value that they cannot see.
std::optional<Number> parse_scalar(std::string_view key, std::string_view text);

}  // namespace hone::workload
