#include <cmath>

#include "codegen/cpp_text.hpp"
#include "codegen/emit.hpp"
#include "codegen/expression_code.hpp"
#include "codegen/sources.hpp"
#include "database/table_builder.hpp"
#include "kernels/spec/commands.hpp"
#include "kernels/spec/defaults.hpp"
#include "kernels/spec/invocation.hpp"

namespace hone::codegen {
namespace {

using spec::Expression;
using spec::KernelArgument;
using spec::Spec;

// C99 promises no longer string literals than 4095 bytes.
constexpr size_t kLongestLiteral = 2000;

// The statements that work one configuration out for a problem.
class ConfigCode {
 public:
  ConfigCode(const Spec& spec, const Point& point) : spec_(spec), scope_(spec::scope_of(spec, point, {})) {
    for (const Expression& condition : spec.conditions) add_condition(condition);
    add_options();
    for (size_t i = 0; i < point.size(); ++i)
      add("a->tuned->parameters[{}] = {}", i, number_code(spec.parameters[i].number_at(point[i])));
    for (size_t i = 0; i < spec.arguments.size(); ++i) {
      const KernelArgument::Memory memory = spec.arguments[i].memory;
      if (memory == KernelArgument::Memory::scalar || memory == KernelArgument::Memory::local)
        add("a->tuned->arguments[{}] = {}", i, argument_code(spec.arguments[i]));
    }
    for (const spec::KernelLaunch& launch : spec.tuned.launches) add_launch(launch);
  }

  std::string text;

 private:
  template <typename... Values>
  void add(fmt::format_string<const Values&...> pattern, const Values&... values) {
    text += "      " + formatted(pattern, values...) + ";\n";
  }

  [[nodiscard]] std::string code(const Expression& expression) const {
    return expression_code(spec_, expression, scope_);
  }

  [[nodiscard]] std::string count_code(const Expression& expression, int64_t most, int64_t least = 1) const {
    return formatted("hone_whole(a, hone_ceil({}), {}, {})", code(expression), least,
                     number_code(static_cast<double>(most) + 1));
  }

  [[nodiscard]] std::string argument_code(const KernelArgument& argument) const {
    if (!argument.amount) {
      const double number = spec::number_for_literal(argument);
      if (std::isfinite(number)) return number_code(number);
      return formatted("strtod(\"{}\", NULL)", std::isnan(number) ? "nan" : number < 0 ? "-inf" : "inf");
    }
    const Expression& amount = argument.amount.value();
    if (argument.memory == KernelArgument::Memory::local)
      return formatted("{} * {}", count_code(amount, Expression::kMaxCount, spec_.least_local_values()),
                       argument.value_bytes());
    if (precision_of(argument.type)) return code(amount);
    const auto [least, end] = integer_range(argument.type);
    return formatted("hone_whole(a, {}, {}, {})", code(amount), number_code(std::max(least, 1 - spec::kExactIntegers)),
                     number_code(std::min(end, spec::kExactIntegers)));
  }

  // One on the parameters alone may have held when the results were measured, and no longer.
  void add_condition(const Expression& condition) {
    if (const std::string holds = code(condition); holds != number_code(1)) add("hone_require(a, {} != 0, 0)", holds);
  }

  void add_text(std::string_view option) {
    for (; !option.empty(); option.remove_prefix(std::min(option.size(), kLongestLiteral)))
      add("hone_add_option(a, {})", literal(option.substr(0, kLongestLiteral)));
  }

  void add_options() {
    std::string options = spec_.tuned.options;
    for (size_t i = 0; i < spec_.parameters.size(); ++i)
      options += spec::macro_option(spec_.language, spec_.parameters[i].name, scope_[i]);
    for (const spec::Macro& macro : spec_.macros) {
      if (macro.is_in_source) continue;
      const bool varies = spec_.depends_on_sizes(*macro.value.term());
      options += spec::macro_option(spec_.language, macro.name,
                                    varies ? spec::Value(std::string()) : macro.value.value(scope_));
      if (!varies) continue;
      add_text(std::exchange(options, {}));
      add("hone_add_number(a, {})", code(macro.value));
    }
    add_text(options);
  }

  void add_launch(const spec::KernelLaunch& launch) {
    for (size_t i = 0; i < launch.groups.size(); ++i) {
      add("grid[{}] = {}", i, count_code(launch.groups[i], Expression::kMaxCount));
      add("grid[{}] = {}", launch.groups.size() + i, count_code(launch.group_size[i], spec::kMaxGroupSide));
    }
    std::string local_bytes = "0";
    for (const size_t argument : launch.arguments) {
      if (spec_.arguments[argument].memory == KernelArgument::Memory::local)
        local_bytes += formatted(" + a->tuned->arguments[{}]", argument);
    }
    add("hone_add_launch(a, {}, grid, {})", literal(launch.kernel), local_bytes);
  }

  const Spec& spec_;
  spec::Scope scope_;
};

class SpecHeader {
 public:
  SpecHeader(const Spec& spec, const Family& family, const Table& table)
      : spec_(spec),
        family_(family),
        table_(table),
        prefix_(prefix_of(spec)),
        default_(spec::default_point(spec)),
        default_number_(std::ranges::find(table.configs, spec::config_at(spec, default_).text()) -
                        table.configs.begin()) {}

  [[nodiscard]] std::string text() const {
    const std::string guard = formatted("HONE_TUNED_{}_H", upper(prefix_));
    const std::string heading = formatted(
        "{}: the tuned kernel {}. Do not edit.\n//\n//   {};\n//\n// returns {} if no configuration is known to be "
        "right for the sizes and to fit.\n{}",
        kGeneratedMark, spec_.name, signature(), is_opencl() ? "CL_SUCCESS, or CL_INVALID_VALUE" : "0, or -1",
        spec_.is_unchecked
            ? "// The spec is Unchecked: these configurations were timed, and their outputs were not checked.\n"
            : "");
    return formatted("{}#ifndef {}\n#define {}\n\n{}\n{}\n{}\n{}\n{}\n{}{}{}{}\n#endif\n", heading, guard, guard,
                     sources::tuned_c, sources::core_device_name_c, sources::database_rule_c, sources::spec_lookup_c,
                     is_opencl() ? sources::spec_opencl_device_c : "", parameters_code(), literals_code(),
                     describe_code(), lookup_code());
  }

 private:
  static std::string prefix_of(const Spec& spec) {
    const std::string name = identifier(spec.name);
    return name.front() >= 'a' && !name.starts_with("hone") ? name : "kernel_" + name;
  }

  [[nodiscard]] bool is_opencl() const { return spec_.language == spec::Language::opencl; }

  [[nodiscard]] std::string choosing_code() const {
    if (is_opencl()) return "hone_choose_for_opencl(&table, device, sizes, tuned)";
    const Device unseen = spec::unseen_device(spec_, {});
    return formatted("hone_choose_for_name(&table, device, {}.0, {}.0, sizes, tuned)", unseen.max_group_size,
                     unseen.local_bytes);
  }

  [[nodiscard]] std::string signature() const {
    std::string sizes;
    for (const spec::ProblemSize& size : spec_.sizes) sizes += formatted("size_t size_{}, ", size.name);
    return formatted("{} {}_lookup({} device, {}hone_tuned* tuned)", is_opencl() ? "cl_int" : "int", prefix_,
                     is_opencl() ? "cl_device_id" : "const char*", sizes);
  }

  [[nodiscard]] std::string parameters_code() const {
    std::vector<std::string> names;
    for (const spec::TuningParameter& parameter : spec_.parameters)
      names.push_back(formatted("{}_{}", upper(prefix_), parameter.name));
    return formatted("// Indices into hone_tuned's parameters.\nenum {{ {} }};\n\n", join(names, ", "));
  }

  [[nodiscard]] std::string literals_code() const {
    std::string code;
    for (size_t i = 0; i < spec_.arguments.size(); ++i) {
      const std::string& literal = spec_.arguments[i].literal;
      if (literal.empty()) continue;
      const std::vector<unsigned> bytes(reinterpret_cast<const unsigned char*>(literal.data()),
                                        reinterpret_cast<const unsigned char*>(literal.data() + literal.size()));
      code += formatted("// The bytes of a scalar argument.\nstatic const unsigned char {}_argument_{}[] = {};\n\n",
                        prefix_, i, braced(join(bytes, ", ")));
    }
    return code;
  }

  [[nodiscard]] std::string describe_code() const {
    std::string cases;
    const auto add = [&](size_t number, const Point& point) {
      cases += formatted("    case {}:\n{}      break;\n", number, ConfigCode(spec_, point).text);
    };
    if (default_number_ == table_.configs.size()) add(default_number_, default_);
    for (uint32_t i = 0; i < table_.configs.size(); ++i) {
      const Config config = Config::parse(table_.configs[i]);
      if (const auto point = spec::point_of(spec_, config); point && config.kernel == spec_.name) add(i, *point);
    }
    return formatted(
        "static inline void {}_describe(int config, hone_attempt* a) {{\n  const double* size = a->sizes;\n  double "
        "grid[6];\n  (void)size, (void)grid;\n  switch (config) {{\n{}    default: a->failed = 1;\n  }}\n}}\n\n",
        prefix_, cases);
  }

  // C has no empty arrays, so each ends with an element that is not used.
  template <typename Range, typename Code>
  static std::string array_code(std::string_view declaration, const Range& elements, const Code& code,
                                std::string_view last) {
    std::string text = formatted("  static {}[] = {{\n", declaration);
    for (const auto& element : elements) text += formatted("      {},\n", code(element));
    return formatted("{}      {}}};\n", text, last);
  }

  [[nodiscard]] std::string source_code() const {
    std::vector<std::string_view> pieces;
    for (std::string_view rest = spec_.tuned.source; !rest.empty(); rest.remove_prefix(pieces.back().size()))
      pieces.push_back(rest.substr(0, std::min(rest.find('\n'), kLongestLiteral) + 1));
    return array_code("const char* sources", pieces, literal, "\"\"");
  }

  [[nodiscard]] std::string tables_code() const {
    const auto range_code = [](Range range) { return braced(range.first, range.count); };
    const auto entry_code = [&](const Entry& entry) {
      return braced(
          braced(literal(entry.type), literal(entry.vendor), literal(entry.architecture), literal(entry.name)),
          range_code(entry.rows), entry.root == kNoRules ? -1 : int64_t{entry.root}, range_code(entry.barred),
          range_code(entry.spares));
    };
    const auto row_code = [&](const ExactRow& row) {
      const Problem problem = family_.routine->parse(spec_.precision(), Settings::parse(row.problem));
      return braced(braced(join(std::span(problem.values).first(std::max<size_t>(spec_.sizes.size(), 1)), ", ")),
                    row.config);
    };
    const auto rule_code = [&](const Rule& rule) {
      return braced(braced(braced(join(rule.condition.powers, ", ")), number_code(rule.condition.limit)), rule.yes,
                    rule.no, range_code(rule.choices));
    };
    return array_code("const hone_entry entries", table_.entries, entry_code,
                      R"({{"", "", "", ""}, {0, 0}, 0, {0, 0}, {0, 0}})") +
           array_code("const hone_row rows", table_.rows, row_code, "{{0}, 0}") +
           array_code("const hone_rule rules", table_.rules, rule_code, "{{{0}, 0}, 0, 0, {0, 0}}") +
           array_code("const int choices", table_.choices, std::identity(), "0") +
           array_code("const int listed", table_.listed, std::identity(), "0") +
           array_code("const double local_bytes", table_.local_bytes, std::identity(),
                      formatted("{}", Table::kUnknownBytes));
  }

  [[nodiscard]] std::string lookup_code() const {
    std::vector<std::string> sizes;
    for (const spec::ProblemSize& size : spec_.sizes) sizes.push_back("(double)size_" + size.name);
    return formatted(
        "static inline {} {{\n{}{}  static const hone_table table = {};\n  const double sizes[HONE_MAX_SIZES] = "
        "{{{}}};\n  const int status = {};\n  tuned->sources = sources;\n  "
        "tuned->source_count = sizeof sources / sizeof *sources - 1;\n  return status;\n}}\n",
        signature(), source_code(), tables_code(),
        braced("entries", table_.entries.size(), "rows", "rules", "choices", "listed", "local_bytes", default_number_,
               needs_fp64(spec_.precision()) ? 1 : 0, prefix_ + "_describe"),
        sizes.empty() ? "0" : join(sizes, ", "), choosing_code());
  }

  const Spec& spec_;
  const Family& family_;
  Table table_;
  std::string prefix_;
  Point default_;
  /// Stored configurations have their places in the table, and a default that is none of them comes next.
  size_t default_number_;
};

}  // namespace

Output spec_header(const spec::Spec& spec, const Family& family, const Database& database) {
  const BuiltTable built(family, database);
  return {{{identifier(spec.name) + ".h", SpecHeader(spec, family, built.table()).text()}}, {}, kGeneratedMark};
}

}  // namespace hone::codegen
