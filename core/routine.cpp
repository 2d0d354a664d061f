#include "core/routine.hpp"

#include <set>
#include <utility>

#include "core/error.hpp"

namespace hone {

Problem Routine::blank(Precision precision) const {
  Problem problem{precision};
  for (size_t field = 0; field < fields().size(); ++field) problem[field] = Problem::kUnset;
  return problem;
}

std::vector<Problem> Routine::variants(Precision precision, int64_t size) const {
  std::vector<Problem> problems = {blank(precision)};
  for (size_t field = 0; field < fields().size(); ++field) {
    const Field& about = fields()[field];
    std::vector<Problem> more;
    for (Problem problem : problems) {
      if (requires_field(field)) problem[field] = size;
      const bool is_label = about.kind == Field::Kind::label;
      if (!is_label) more.push_back(problem);
      for (problem[field] = 0; is_label && problem[field] < std::ssize(split(about.labels)); ++problem[field])
        more.push_back(problem);
    }
    problems = std::move(more);
  }
  std::set<Problem> distinct;
  for (const Problem& problem : problems) distinct.insert(completed(problem));
  return {distinct.begin(), distinct.end()};
}

void Routine::assign(Problem& problem, size_t field, std::string_view text) const {
  const Field& known = fields()[field];
  if (known.labels.empty()) {
    const auto value = parse_integer(text);
    const bool may_be_negative = known.role == Field::Role::increment;
    if (!value || (*value < 0 && !may_be_negative)) {
      throw Error("{} is '{}', not a whole number{}", known.name, excerpt(text), may_be_negative ? "" : " from 0 up");
    }
    problem[field] = *value;
    return;
  }
  const auto labels = split(known.labels);
  for (size_t i = 0; i < labels.size(); ++i) {
    if (same_ignoring_case(labels[i], text)) {
      problem[field] = static_cast<int64_t>(i);
      return;
    }
  }
  throw Error("{} is '{}', not one of {}", known.name, excerpt(text), join(labels, ", "));
}

Problem Routine::completed(Problem problem) const {
  const auto all = fields();
  for (size_t field = 0; field < all.size(); ++field) {
    int64_t& value = problem[field];
    if (value == Problem::kUnset) value = default_value(problem, field);
    if (value == Problem::kUnset) throw Error("{} is missing", all[field].name);
    if (all[field].kind == Field::Kind::size && (value < 0 || value > kMaxSize)) {
      throw Error("{} is {}, outside the range from 0 to {}", all[field].name, value, kMaxSize);
    }
  }
  normalize(problem);
  return problem;
}

Problem Routine::parse(Precision precision, const Settings& settings) const {
  Problem problem = blank(precision);
  for (const auto& [key, value] : settings.entries()) {
    const auto field = find_field(key);
    if (!field) throw Error("{} has no argument '{}'", name(), excerpt(key));
    assign(problem, *field, value);
  }
  return completed(problem);
}

std::optional<size_t> Routine::find_field(std::string_view field_name) const {
  const auto all = fields();
  for (size_t field = 0; field < all.size(); ++field) {
    if (all[field].name == field_name) return field;
  }
  return std::nullopt;
}

std::optional<size_t> Routine::find_field(Field::Role role) const {
  const auto found = std::ranges::find(fields(), role, &Field::role);
  return found != fields().end() ? std::optional<size_t>(found - fields().begin()) : std::nullopt;
}

Problem Routine::without_offsets(Problem problem) const {
  for (size_t field = 0; field < fields().size(); ++field) {
    if (fields()[field].role == Field::Role::offset) problem[field] = 0;
  }
  return problem;
}

Problem Routine::without_options(Problem problem) const {
  for (size_t field = 0; field < fields().size(); ++field) {
    if (fields()[field].kind == Field::Kind::option) problem[field] = default_value(problem, field);
  }
  return problem;
}

std::vector<Problem> Routine::of_all_sizes(const Problem& like) const {
  std::vector<Problem> problems = {like};
  for (size_t field = 0; field < fields().size(); ++field) {
    if (!requires_field(field)) continue;
    for (const Problem& smaller : std::exchange(problems, {})) {
      for (const int64_t size : {2, 16, 64, 256, 1024, 8192}) problems.emplace_back(smaller)[field] = size;
    }
  }
  for (Problem& problem : problems) problem = packed(problem);
  return problems;
}

bool Routine::requires_field(size_t field) const { return default_value(Problem{}, field) == Problem::kUnset; }

std::string Routine::value_text(const Problem& problem, size_t field) const {
  const Field& known = fields()[field];
  if (known.labels.empty()) return std::to_string(problem[field]);
  return std::string(split(known.labels).at(static_cast<size_t>(problem[field])));
}

Settings Routine::describe(const Problem& problem) const {
  Settings settings;
  for (size_t field = 0; field < fields().size(); ++field) {
    if (fields()[field].kind <= Field::Kind::size || problem[field] != default_value(problem, field)) {
      settings.set(fields()[field].name, value_text(problem, field));
    }
  }
  return settings;
}

std::string Routine::filed_as(Problem problem) const {
  for (size_t field = 0; field < fields().size(); ++field) {
    if (fields()[field].kind == Field::Kind::hint) problem[field] = default_value(problem, field);
  }
  return describe(problem).text();
}

Problem Routine::packed(Problem problem) const {
  for (size_t field = 0; field < fields().size(); ++field) {
    if (fields()[field].kind == Field::Kind::layout) problem[field] = default_value(problem, field);
  }
  return problem;
}

std::string Routine::labels(const Problem& problem) const {
  std::string text;
  for (size_t field = 0; field < fields().size(); ++field) {
    if (fields()[field].kind == Field::Kind::label) text += value_text(problem, field);
  }
  return text;
}

std::string Routine::variant(const Problem& problem) const {
  std::string text = labels(problem);
  for (size_t field = 0; field < fields().size(); ++field) {
    const Field& known = fields()[field];
    if (known.kind == Field::Kind::option && !known.labels.empty() && problem[field] != default_value(problem, field))
      text += formatted("{}{}_{}", text.empty() ? "" : "_", known.name, value_text(problem, field));
  }
  return text;
}

std::string Routine::specialization(const Problem& problem) const {
  std::string text;
  for (size_t field = 0; field < fields().size(); ++field) {
    if (fields()[field].compiled)
      text += formatted("{}{}{}", text.empty() ? "" : "_", fields()[field].name, problem[field]);
  }
  return text;
}

std::vector<Axis> Routine::axes() const {
  std::vector<Axis> all;
  for (const Field& field : fields()) {
    if (field.kind == Field::Kind::size) all.push_back({field.name, field.compiled});
  }
  return all;
}

std::string Routine::tag(const Problem& problem) const {
  std::string text = formatted("{}_{}", name(), hone::name(problem.precision));
  if (const std::string joined = labels(problem); !joined.empty()) text += '_' + joined;
  for (size_t field = 0; field < fields().size(); ++field) {
    const Field& known = fields()[field];
    if (known.kind == Field::Kind::size ||
        (known.kind == Field::Kind::layout && problem[field] != default_value(problem, field))) {
      text += formatted("_{}{}", known.name, problem[field]);
    } else if (known.kind == Field::Kind::option && problem[field] != default_value(problem, field)) {
      text += formatted("_{}_{}", known.name, value_text(problem, field));
    }
  }
  return text;
}

std::string Routine::brief(const Problem& problem) const {
  std::vector<int64_t> shown;
  for (size_t field = 0; field < fields().size(); ++field) {
    const Field& known = fields()[field];
    if (known.kind == Field::Kind::size && problem[field] != default_value(problem, field)) {
      shown.push_back(problem[field]);
    }
  }
  return std::string(trim(formatted("{} {}", labels(problem), join(shown, "x"))));
}

Sizes Routine::sizes(const Problem& problem) const {
  Sizes values = {1, 1, 1, 1};
  size_t axis = 0;
  for (size_t field = 0; field < fields().size(); ++field) {
    if (fields()[field].kind == Field::Kind::size) values.at(axis++) = problem[field];
  }
  return values;
}

}  // namespace hone
