#include "kernels/common/reference.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace hone::kernels {
namespace {

constexpr auto kMaxSpan = static_cast<int64_t>(kMaxExtent);

}  // namespace

int64_t PackedRoutine::default_value(const Problem& problem, size_t field) const {
  const Field& known = fields_[field];
  if (known.kind == Field::Kind::size) return Problem::kUnset;
  if (known.role == Field::Role::leading_dimension) return std::max<int64_t>(1, sizes(problem).front());
  return known.role == Field::Role::increment ? 1 : 0;
}

void check_layout(const Routine& routine, const Problem& problem) {
  const auto fields = routine.fields();
  for (size_t field = 0; field < fields.size(); ++field) {
    const Field::Role role = fields[field].role;
    int64_t least = 0;
    int64_t most = kMaxSpan;
    if (role == Field::Role::leading_dimension || role == Field::Role::increment) {
      most = Routine::kMaxSize;
      least = role == Field::Role::leading_dimension ? routine.default_value(problem, field) : -most;
    } else if (role != Field::Role::offset) {
      continue;
    }
    if (problem[field] < least || problem[field] > most)
      throw Error("{} is {}, outside the range from {} to {}", fields[field].name, problem[field], least, most);
  }
  for (const Operand& operand : routine.operands(problem)) {
    if (operand.extent > kMaxSpan) throw Error("{} spans more than 2^56 elements", operand.name);
  }
}

void require_increments(const Routine& routine, const Problem& problem, std::initializer_list<size_t> fields) {
  for (const size_t field : fields) {
    if (problem[field] == 0) throw Error("{} is 0", routine.fields()[field].name);
  }
}

std::vector<int64_t> spread(int64_t size, int64_t wanted) {
  std::vector<int64_t> indices;
  const int64_t run = size <= wanted ? size : ceil_div(wanted, 3);
  int64_t next = 0;
  for (const int64_t start : {int64_t{0}, (size - run) * 5 / 9, size - run}) {
    for (next = std::max(next, start); next < start + run; ++next) indices.push_back(next);
  }
  return indices;
}

Expectation Expecting::finished() && {
  std::ranges::sort(expectation_.values, {},
                    [](const ExpectedValue& value) { return std::pair(value.output, value.index); });
  return std::move(expectation_);
}

std::vector<Problem> with_labels_of(const Routine& routine, const Problem& like,
                                    std::initializer_list<std::string_view> rows) {
  std::vector<Problem> problems;
  for (const std::string_view row : rows) {
    Settings settings = Settings::parse(row);
    for (size_t i = 0; i < routine.fields().size(); ++i) {
      const Field& field = routine.fields()[i];
      if (field.kind == Field::Kind::label || field.kind == Field::Kind::option)
        settings.set(field.name, routine.value_text(like, i));
    }
    problems.push_back(routine.parse(like.precision, settings));
  }
  return problems;
}

}  // namespace hone::kernels
