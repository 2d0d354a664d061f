#pragma once

#include "core/field.hpp"

// The fields that several routines have.
namespace hone::kernels {

constexpr Field size_field(std::string_view name, std::string_view help) {
  const std::string_view alias = name == "m" ? "sizem" : name == "n" ? "sizen" : name == "k" ? "sizek" : "";
  return {.name = name, .kind = Field::Kind::size, .help = help, .aliases = alias};
}

constexpr Field batch_field(std::string_view help) {
  return {.name = "batch",
          .kind = Field::Kind::size,
          .help = help,
          .aliases = "batch_count nbatch batch_size batches",
          .role = Field::Role::batch};
}

constexpr Field operation_field(std::string_view labels) {
  return {.name = "op",
          .kind = Field::Kind::label,
          .help = "The BLAS routine",
          .labels = labels,
          .role = Field::Role::operation};
}

/// Tables often hold a transpose as a boolean.
constexpr Field transpose_field(std::string_view name, std::string_view labels = "N T C") {
  const bool is_a = name == "transa";
  return {.name = name,
          .kind = Field::Kind::label,
          .help = is_a ? "A as it is, transposed, or conjugated too" : "B as it is, transposed, or conjugated too",
          .labels = labels,
          .synonyms = "0=N false=N no=N 1=T true=T yes=T",
          .aliases = is_a ? "transposeA transA a_t" : "transposeB transB b_t",
          .is_default_for_lists = true};
}

constexpr Field layout_field(std::string_view name, Field::Role role, std::string_view help) {
  return {.name = name, .kind = Field::Kind::layout, .help = help, .role = role};
}

constexpr Field leading_dimension_field(std::string_view name) {
  return layout_field(name, Field::Role::leading_dimension, "Elements from one column to the next. Default: the rows");
}

constexpr Field increment_field(std::string_view name) {
  return layout_field(name, Field::Role::increment, "The step between a vector's elements. Default: 1");
}

constexpr Field offset_field(std::string_view name) {
  return layout_field(name, Field::Role::offset, "Elements before the operand in its buffer. Default: 0");
}

}  // namespace hone::kernels
