#include "kernels/spec/invocation.hpp"

#include <cmath>

#include "core/error.hpp"

namespace hone::spec {
namespace {

using ArgumentMemory = KernelArgument::Memory;

// Drivers define their own macros before they read OpenCL's headers, which use these words.
constexpr std::string_view kOpenClWords =
    "read_only write_only read_write global local constant private kernel half uniform pipe generic "
    "abs all any barrier ceil clamp cross distance dot exp floor fma length log mad max min mix normalize pow prefetch "
    "rotate round select shuffle sign sqrt step";

std::string options_of(const Spec& spec, const Program& program, const Scope& scope) {
  std::string options = program.options;
  for (size_t i = 0; i < spec.parameters.size(); ++i)
    options += macro_option(spec.language, spec.parameters[i].name, scope[i]);
  for (const Macro& macro : spec.macros) {
    if (macro.is_in_source) continue;
    Value value = macro.value.value(scope);
    if (value.is_list()) macro.value.fail("the result is a list");
    // A generated header prints these as the program runs.
    if (spec.depends_on_sizes(*macro.value.term())) {
      if (!can_hold(ElementType::i64, macro.value.number(scope))) macro.value.fail("the result is not a whole number");
      value = Value(value.integer());
    }
    if (value.is_string() && !fits_option(value.string()))
      macro.value.fail("the result has a quote, a backslash, a comment or a character beyond ASCII");
    options += macro_option(spec.language, macro.name, value);
  }
  if (options.size() > kMaxOptionBytes)
    throw Error("{}: the build options are longer than the limit of {} bytes", utf8(spec.file), kMaxOptionBytes);
  return options;
}

double value_of_type(ElementType type, const Expression& expression, const Scope& scope) {
  const double value = expression.number(scope);
  const bool is_inexact = !precision_of(type) && std::abs(value) >= kExactIntegers;
  if (is_inexact || !can_hold(type, value))
    expression.fail(formatted("the result {} does not fit the argument's type", value));
  return value;
}

double argument_value(const KernelArgument& argument, const Scope& scope, int64_t least_local) {
  if (argument.memory == ArgumentMemory::buffer || argument.memory == ArgumentMemory::sampler) return 0;
  if (!argument.amount) return number_for_literal(argument);
  if (argument.memory == ArgumentMemory::local)
    return static_cast<double>(argument.amount->count(scope, least_local)) *
           static_cast<double>(argument.value_bytes());
  return value_of_type(argument.type, *argument.amount, scope);
}

// Of a large struct, a schedule has only the size and the first bytes.
Argument scalar_argument(std::string_view bytes) {
  Argument scalar{Argument::Kind::scalar, std::ssize(bytes)};
  std::ranges::copy(std::as_bytes(std::span(bytes.substr(0, scalar.bytes.size()))), scalar.bytes.begin());
  return scalar;
}

}  // namespace

std::string option_name(Language language, std::string_view macro) {
  // NVRTC's headers use every short word.
  const bool is_taken = language == Language::cuda ||
                        (language == Language::opencl && std::ranges::count(split(kOpenClWords), macro) > 0);
  return is_taken ? formatted("HONE_{}", macro) : std::string(macro);
}

bool fits_option(std::string_view text) {
  const auto is_unsafe = [](char c) { return c < ' ' || c > '~' || c == '"' || c == '\'' || c == '\\'; };
  return std::ranges::none_of(text, is_unsafe) && !contains(text, "//") && !contains(text, "/*");
}

std::string macro_option(Language language, std::string_view name, const Value& value) {
  constexpr std::string_view kNothing = "HONE_NOTHING";
  std::string text;
  for (const char c : value.is_string() ? value.string() : value.text()) {
    // Drivers split their options at blanks, and the preprocessor turns a comment back into one. Right after a slash,
    // that would open a comment to the end of the line.
    if (c == ' ' && text.ends_with('/') && !text.ends_with("/**/")) text += kNothing;
    text += c == ' ' ? "/**/" : std::string(1, c);
  }
  return formatted("{} -D{}={}", contains(text, kNothing) ? formatted(" -D{}=", kNothing) : "",
                   option_name(language, name), text);
}

double number_for_literal(const KernelArgument& argument) {
  const auto* bytes = reinterpret_cast<const std::byte*>(argument.literal.data());
  return argument.lanes == 1 && precision_of(argument.type) && !argument.literal.empty()
             ? decode(argument.type, bytes).real()
             : std::nan("");
}

std::string bytes_of_members(const KernelArgument& argument, const Scope& scope) {
  std::string bytes(argument.value_bytes(), '\0');
  for (const Member& member : argument.members)
    encode(member.type, value_of_type(member.type, member.value, scope),
           reinterpret_cast<std::byte*>(&bytes[member.offset]));
  return bytes;
}

std::string scalar_bytes(const Spec& spec, const Invocation& invocation, size_t argument) {
  const KernelArgument& described = spec.arguments[argument];
  if (!described.amount) return described.members.empty() ? described.literal : invocation.structs.at(argument);
  std::string bytes(described.value_bytes(), '\0');
  for (size_t at = 0; at < bytes.size(); at += element_bytes(described.type))
    encode(described.type, invocation.arguments[argument], reinterpret_cast<std::byte*>(&bytes[at]));
  return bytes;
}

Slots slots_of_invocation(const Spec& spec) {
  Slots slots;
  for (const Macro& macro : spec.macros) slots |= macro.value.term()->slots;
  for (const KernelArgument& argument : spec.arguments) {
    if (argument.amount && argument.memory != ArgumentMemory::buffer) slots |= argument.amount->term()->slots;
    for (const Member& member : argument.members) slots |= member.value.term()->slots;
  }
  for (const KernelLaunch& launch : spec.tuned.launches) {
    for (size_t i = 0; i < launch.groups.size(); ++i)
      slots |= launch.groups[i].term()->slots | launch.group_size[i].term()->slots;
  }
  return slots;
}

bool meets_conditions(const Spec& spec, const Scope& scope) {
  try {
    return std::ranges::all_of(spec.conditions, [&](const Expression& each) { return each.value(scope).truth(); });
  } catch (const Error&) {
    return false;
  }
}

Scope scope_of(const Spec& spec, const Point& point, const Problem& problem) {
  Scope scope(spec.index_slot() + 1);
  for (size_t i = 0; i < point.size(); ++i) scope[i] = spec.parameters[i].values[point[i]];
  for (size_t i = 0; i < spec.sizes.size(); ++i) scope[spec.size_slot(i)] = Value(problem[i]);
  return scope;
}

Invocation invocation_of(const Spec& spec, const Program& program, const Scope& scope) {
  Invocation invocation{options_of(spec, program, scope)};
  for (const KernelArgument& argument : spec.arguments) {
    if (!argument.members.empty()) invocation.structs[invocation.arguments.size()] = bytes_of_members(argument, scope);
    invocation.arguments.push_back(argument_value(argument, scope, spec.least_local_values()));
  }
  for (const KernelLaunch& launch : program.launches) {
    Invocation::Grid& grid = invocation.grids.emplace_back();
    for (size_t i = 0; i < launch.groups.size(); ++i) {
      grid.group_size.along.at(i) = launch.group_size[i].count(scope, 1);
      if (grid.group_size.along.at(i) > kMaxGroupSide) launch.group_size[i].fail("the result is too large for a group");
      grid.groups.along.at(i) = launch.groups[i].count(scope, 1);
    }
  }
  return invocation;
}

std::optional<Invocation> allowed_invocation(const Spec& spec, const Point& point, const Problem& problem) {
  const Scope scope = scope_of(spec, point, problem);
  if (!meets_conditions(spec, scope)) return std::nullopt;
  try {
    return invocation_of(spec, spec.tuned, scope);
  } catch (const Error&) {
    // Such as N % UNROLL where UNROLL is 0. If it leaves no configuration at all, defaults.cpp reports it.
    return std::nullopt;
  }
}

bool fits(const Device& device, const Spec& spec, const Program& program, const Invocation& invocation) {
  for (size_t i = 0; i < program.launches.size(); ++i) {
    double local_bytes = 0;
    for (const size_t argument : program.launches[i].arguments)
      local_bytes += spec.arguments[argument].memory == ArgumentMemory::local ? invocation.arguments[argument] : 0;
    if (invocation.grids[i].group_size.count() > device.max_group_size ||
        local_bytes > static_cast<double>(device.local_bytes))
      return false;
  }
  return true;
}

Schedule schedule_of(const Spec& spec, const Program& program, const Source& source, const Invocation& invocation) {
  std::vector<Argument> arguments;
  int64_t buffers = 0;
  for (size_t i = 0; i < spec.arguments.size(); ++i) {
    const KernelArgument& argument = spec.arguments[i];
    const auto local_bytes = argument.memory == ArgumentMemory::local ? invocation.arguments[i] : 0;
    arguments.push_back(argument.memory == ArgumentMemory::buffer ? Argument::buffer(buffers++)
                        : argument.memory == ArgumentMemory::scalar
                            ? scalar_argument(scalar_bytes(spec, invocation, i))
                            : Argument::local(static_cast<int64_t>(local_bytes)));
  }
  Schedule schedule;
  for (size_t i = 0; i < program.launches.size(); ++i) {
    Launch launch{{{source}, invocation.options},
                  program.launches[i].kernel,
                  invocation.grids[i].groups,
                  invocation.grids[i].group_size};
    for (const size_t argument : program.launches[i].arguments) launch.arguments.push_back(arguments[argument]);
    schedule.launches.push_back(std::move(launch));
  }
  return schedule;
}

std::optional<Point> point_of(const Spec& spec, const Config& config) {
  if (config.parameters.entries().size() != spec.parameters.size()) return std::nullopt;
  Point point;
  for (const TuningParameter& parameter : spec.parameters) {
    const std::string* word = config.parameters.find(parameter.name);
    const auto place = word == nullptr ? parameter.words.end() : std::ranges::find(parameter.words, *word);
    if (place == parameter.words.end()) return std::nullopt;
    point.push_back(static_cast<uint16_t>(place - parameter.words.begin()));
  }
  return point;
}

Config config_at(const Spec& spec, const Point& point) {
  Config config{spec.name};
  for (size_t i = 0; i < point.size(); ++i)
    config.parameters.set(spec.parameters[i].name, spec.parameters[i].words[point[i]]);
  return config;
}

}  // namespace hone::spec
