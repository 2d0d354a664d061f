#include <list>
#include <set>

#include "kernels/spec/invocation.hpp"
#include "kernels/spec/reading/reader.hpp"

namespace hone::spec {
namespace {

enum class ParameterType : uint8_t { integer, natural, real, boolean, string };
constexpr size_t kMaxConditions = 256;

Value value_from(const Json& json) {
  if (json.is_boolean()) return Value(json.get<bool>());
  if (json.is_string()) return Value(json.get<std::string>());
  if (json.is_number_integer() && json <= INT64_MAX) return Value(json.get<int64_t>());
  if (json.is_number()) return Value(json.get<double>());
  if (!json.is_array()) throw Error("{} is not a number, text or a list of them", excerpt(json_text(json)));
  Value::List elements;
  for (const Json& element : json) elements.push_back(value_from(element));
  return Value(std::move(elements));
}

// Throws if the value is not of that type.
Value converted(const Value& value, ParameterType type) {
  if (type == ParameterType::real) return Value(value.number());
  if (type == ParameterType::string) {
    if (!fits_option(value.string()))
      throw Error("{} has a quote, a backslash, a comment or a character beyond ASCII, so it cannot be a macro",
                  value.text());
    return value;
  }
  if (type == ParameterType::natural && value.integer() < 0) throw Error("{} is below 0", value.text());
  if (type == ParameterType::boolean && value.integer() != 0 && value.integer() != 1)
    throw Error("{} is neither True nor False", value.text());
  return Value(value.integer());
}

ParameterType type_of(const Section& entry, const Value::List& values) {
  if (entry.has("Type")) return static_cast<ParameterType>(entry.choice("Type", "int uint float bool string"));
  if (std::ranges::all_of(values, &Value::is_integer)) return ParameterType::integer;
  return values.front().is_string() ? ParameterType::string : ParameterType::real;
}

std::string word_for(const Value& value) { return value.is_string() ? value.string() : value.text(); }

TuningParameter parameter_from(const Section& entry) {
  TuningParameter parameter{entry.identifier("Name")};
  const Json& given = entry.at("Values");
  const Value listed = given.is_string() ? entry.expression("Values", {}).value({})
                                         : located(entry.place("Values"), [&] { return value_from(given); });
  if (!listed.is_list() || listed.list().empty()) entry.fail("Values", "is {}, not a list of values", listed.text());
  const ParameterType type = type_of(entry, listed.list());
  std::set<std::string> seen;
  std::list<Value> values;
  for (const Value& each : listed.list()) {
    Value value = located(entry.place("Values"), [&] { return converted(each, type); });
    if (seen.insert(word_for(value)).second) values.push_back(std::move(value));
  }
  // With one value there is no choice, and public files do give others.
  const Value usual =
      !entry.has("Default") || values.size() == 1
          ? values.front()
          : located(entry.place("Default"), [&] { return converted(value_from(entry.at("Default")), type); });
  if (!seen.contains(word_for(usual))) entry.fail("Default", "{} is not among the values", usual.text());

  // The search takes neighbouring values to be alike.
  if (type != ParameterType::string) {
    values.sort([&](const Value& a, const Value& b) {
      return type == ParameterType::real ? a.number() < b.number() : a.integer() < b.integer();
    });
  }
  parameter.values.assign(values.begin(), values.end());
  for (const Value& value : parameter.values) parameter.words.push_back(word_for(value));
  parameter.default_index = std::ranges::find(parameter.words, word_for(usual)) - parameter.words.begin();
  return parameter;
}

// Columns of a table match in any letter case, with or without underscores.
std::string as_column(std::string name) {
  std::erase(name, '_');
  return lower(name);
}

void read_sizes(const Section& root, Reading& reading) {
  Spec& spec = reading.spec;
  for (const Section& entry : root.sections("Sizes", "Name Default", kMaxSizes)) {
    ProblemSize size{entry.identifier("Name")};
    for (const ProblemSize& other : spec.sizes) {
      if (as_column(other.name) == as_column(size.name))
        entry.fail("Name", "'{}' is too like '{}'", size.name, other.name);
    }
    if (entry.has("Default")) {
      size.default_value = entry.expression("Default", {}).count({}, 0);
      if (size.default_value > Routine::kMaxSize) entry.fail("Default", "is above the limit of {}", Routine::kMaxSize);
    }
    reading.declare(entry, size.name, spec.size_slot(spec.sizes.size()));
    spec.sizes.push_back(std::move(size));
  }
}

}  // namespace

void read_space(const Section& root, Reading& reading) {
  Spec& spec = reading.spec;
  const Section space = root.section("ConfigurationSpace", "TuningParameters Conditions");
  for (const Section& entry : space.sections("TuningParameters", "Name Type Values Default", kMaxParameters)) {
    spec.parameters.push_back(parameter_from(entry));
    reading.declare(entry, spec.parameters.back().name, spec.parameters.size() - 1);
  }
  if (spec.parameters.empty()) space.fail("TuningParameters", "has no parameter, so there is nothing to tune");
  read_sizes(root, reading);
  for (const Section& entry : space.sections("Conditions", "Parameters Expression", kMaxConditions)) {
    for (const std::string& name : entry.texts("Parameters")) {
      if (!reading.names.contains(name)) entry.fail("Parameters", "'{}' is not a parameter", excerpt(name));
    }
    spec.conditions.push_back(entry.expression("Expression", reading.names));
  }
}

}  // namespace hone::spec
