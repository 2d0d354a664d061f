#include "kernels/common/tensor_routine.hpp"

#include "core/error.hpp"
#include "kernels/common/options.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels {
namespace {

// From the second label on.
constexpr std::array<ElementType, 5> kLabelledTypes = {ElementType::f16, ElementType::bf16, ElementType::f32,
                                                       ElementType::i32, ElementType::i64};

std::string macro_value(std::optional<ElementType> type) {
  if (!type) return "ABSENT";
  if (const auto precision = precision_of(*type)) return upper(name(*precision));
  return type == ElementType::i32 ? "I32" : "I64";
}

}  // namespace

std::optional<ElementType> labelled_type(const Problem& problem, size_t field) {
  if (problem[field] == kAbsent) return std::nullopt;
  return problem[field] == kSameType ? type_of(problem.precision) : kLabelledTypes.at(problem[field] - 1);
}

int64_t type_label(Precision precision, std::optional<ElementType> type) {
  if (!type) return kAbsent;
  if (type == type_of(precision)) return kSameType;
  const auto found = std::ranges::find(kLabelledTypes, *type);
  if (found == kLabelledTypes.end())
    throw Error("{} cannot be mixed with {}", lower(macro_value(type)), name(precision));
  return 1 + (found - kLabelledTypes.begin());
}

TensorRoutine::TensorRoutine(std::string_view name, std::span<const Field> own_fields, std::span<const Role> roles)
    : name_(name), own_fields_(own_fields.size()), roles_(roles), fields_(own_fields.begin(), own_fields.end()) {
  fields_.push_back(kernels::offset_field("offset"));
  for (const Role& role : roles) {
    for (size_t axis = 0; role.is_strided && axis < PerAxis().size(); ++axis) {
      fields_.push_back(layout_field(texts_.emplace_back(formatted("{}_stride{}", role.letter, axis)),
                                     Field::Role::increment,
                                     "The step along an axis; 0 is along a row. Default: packed"));
    }
  }
}

std::optional<Precision> TensorRoutine::precision_for(Precision wanted) const {
  return is_complex(wanted) ? std::nullopt : std::optional(wanted);
}

int64_t TensorRoutine::default_value(const Problem& problem, size_t field) const {
  if (field <= own_fields_) return field < own_fields_ ? own_default(problem, field) : 0;
  const size_t place = field - stride_field(0);
  return Tensor::packed(sizes_of(problem, place / 4)).strides.at(place % 4);
}

Tensor TensorRoutine::tensor(const Problem& problem, size_t operand) const {
  Tensor placed = Tensor::packed(sizes_of(problem, operand));
  if (roles_[operand].is_strided) std::copy_n(&problem.values.at(stride_field(operand)), 4, placed.strides.begin());
  return placed;
}

void TensorRoutine::set_strides(Problem& problem, size_t operand, const PerAxis& strides) const {
  if (roles_[operand].is_strided) std::ranges::copy(strides, &problem[stride_field(operand)]);
}

void TensorRoutine::normalize(Problem& problem) const {
  if (!within(problem[offset_field()], 0, static_cast<int64_t>(kMaxExtent))) throw Error("offset is too large");
  for (size_t operand = 0; operand < roles_.size(); ++operand) {
    Tensor placed = tensor(problem, operand);
    const Tensor packed = Tensor::packed(placed.sizes);
    const bool is_used = type_of(problem, operand) && placed.count() > 0;
    for (size_t axis = 0; axis < placed.sizes.size(); ++axis) {
      if (!is_used || placed.sizes[axis] == 1) placed.strides[axis] = packed.strides[axis];
    }
    set_strides(problem, operand, placed.strides);
    const std::string_view operand_name = roles_[operand].name;
    if (std::max(placed.span(), packed.span()) > kMaxExtent)
      throw Error("{} spans more than 2^56 elements", operand_name);
    if (roles_[operand].access != Operand::Access::read && !placed.is_nested())
      throw Error("the strides of {} make its elements overlap or interleave", operand_name);
  }
}

std::vector<Operand> TensorRoutine::operands(const Problem& problem) const {
  std::vector<Operand> all;
  for (size_t operand = 0; operand < roles_.size(); ++operand) {
    const auto type = type_of(problem, operand);
    const Footprint footprint = type && !is_empty(problem) ? tensor(problem, operand).footprint() : Footprint{};
    all.push_back({roles_[operand].name, type.value_or(ElementType::f32), roles_[operand].access,
                   problem[offset_field()], footprint.extent(), footprint});
  }
  for (size_t written = 0; written < all.size() && works_in_place(problem); ++written) {
    if (!all[written].is_written()) continue;
    all[written].sharing = Operand::Sharing::same_elements;
    for (size_t read = 0; read < all.size(); ++read) {
      all[read].is_reordered |=
          all[read].footprint == all[written].footprint && !tensor(problem, read).lies_like(tensor(problem, written));
    }
  }
  return all;
}

double TensorRoutine::bytes(const Problem& problem) const {
  double sum = 0;
  for (size_t operand = 0; operand < roles_.size(); ++operand) {
    const Tensor placed = tensor(problem, operand);
    if (const auto type = type_of(problem, operand))
      sum += std::min(placed.count(), placed.span()) * static_cast<double>(element_bytes(*type));
  }
  return sum;
}

std::string TensorRoutine::brief(const Problem& problem) const {
  return Routine::brief(problem) + set_options(problem);
}

std::string TensorRoutine::set_options(const Problem& problem) const {
  std::string text;
  for (size_t field = 0; field < own_fields_; ++field) {
    if (fields_[field].kind == Field::Kind::option && problem[field] != default_value(problem, field))
      text += formatted(" {}={}", fields_[field].name, value_text(problem, field));
  }
  return text;
}

bool TensorRoutine::are_aligned(const Problem& problem, std::initializer_list<size_t> which, int64_t multiple) const {
  return problem[offset_field()] % multiple == 0 && std::ranges::all_of(which, [&](size_t operand) {
           return !type_of(problem, operand) || tensor(problem, operand).has_rows_aligned(multiple);
         });
}

ProgramSource TensorRoutine::program(const Problem& problem, Precision precision, Settings macros,
                                     std::initializer_list<Source> own) const {
  for (size_t operand = 0; operand < roles_.size(); ++operand)
    macros.set(formatted("{}_type", roles_[operand].letter), macro_value(type_of(problem, operand)));
  ProgramSource source{{sources::common_types, sources::common_divisor, sources::common_tensors},
                       build_options(precision, macros)};
  source.parts.insert(source.parts.end(), own);
  return source;
}

std::vector<Argument> TensorRoutine::with_tensors(const Problem& problem, std::vector<Argument> arguments) const {
  using A = Argument;
  for (int64_t operand = 0; operand < std::ssize(roles_); ++operand) {
    arguments.insert(arguments.end(), {A::buffer(operand), A::offset(operand)});
    if (!roles_[operand].is_strided) continue;
    const Tensor placed = tensor(problem, operand);
    arguments.push_back(A::int64(placed.place({})));
    for (const int64_t stride : placed.strides) arguments.push_back(A::int64(stride));
  }
  return arguments;
}

Problem TensorRoutine::with_slack(Problem problem, int64_t slack) const {
  problem[offset_field()] = 64 + slack;
  for (size_t operand = 0; operand < roles_.size(); ++operand) {
    const PerAxis sizes = sizes_of(problem, operand);
    PerAxis strides = {1};
    for (size_t axis = 1; axis < sizes.size(); ++axis) strides[axis] = strides[axis - 1] * sizes[axis - 1] + slack;
    set_strides(problem, operand, strides);
  }
  return problem;
}

void TensorRoutine::require_real(Problem& problem, std::initializer_list<size_t> types) const {
  for (const size_t field : types) {
    if (problem[field] == kInt32Type || problem[field] == kInt64Type)
      throw Error("{} is {}, not a real type", fields_[field].name, value_text(problem, field));
    problem[field] = type_label(problem.precision, labelled_type(problem, field));
  }
}

void TensorRoutine::require_present(const Problem& problem, std::initializer_list<size_t> types) const {
  for (const size_t field : types) {
    if (problem[field] == kAbsent) throw Error("{} cannot be none", fields_[field].name);
  }
}

}  // namespace hone::kernels
