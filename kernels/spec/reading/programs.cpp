#include "kernels/spec/invocation.hpp"
#include "kernels/spec/reading/reader.hpp"

namespace hone::spec {
namespace {

constexpr std::string_view kLaunchKeys = "KernelName GlobalSize LocalSize GlobalSizeType Arguments";
constexpr std::string_view kReferenceKeys =
    "KernelFile CompilerOptions Launches KernelName GlobalSize LocalSize GlobalSizeType Arguments";
constexpr std::array<std::string_view, 3> kDimensions = {"X", "Y", "Z"};
constexpr size_t kMaxMacros = 256;

// A launch's keys. What it leaves out, it takes from the section around it.
class LaunchSection {
 public:
  LaunchSection(const Section& own, const Section& outer) : own_(own), outer_(outer) {}

  [[nodiscard]] const Section& with(std::string_view key) const {
    return own_.has(key) || !outer_.has(key) ? own_ : outer_;
  }
  [[nodiscard]] bool has(std::string_view key) const { return with(key).has(key); }

  /// Of GlobalSize or LocalSize.
  [[nodiscard]] std::vector<Expression> extents(std::string_view key, const Names& names) const {
    const Section section = with(key).section(key, "X Y Z");
    std::vector<Expression> all;
    all.reserve(kDimensions.size());
    for (const std::string_view along : kDimensions)
      all.push_back(section.has(along) || all.empty() ? section.expression(along, names) : Expression("1", {}, ""));
    return all;
  }

 private:
  const Section& own_;
  const Section& outer_;
};

std::string quotient(std::string_view dividend, const std::vector<std::string>& divisors) {
  return divisors.empty() ? std::string(dividend) : formatted("({}) / (({}))", dividend, join(divisors, ") * ("));
}

void read_grid(const LaunchSection& section, const Reading& reading, KernelLaunch& launch) {
  launch.group_size = section.extents("LocalSize", reading.names);
  launch.groups = section.extents("GlobalSize", reading.names);
  const bool counts_groups = section.has("GlobalSizeType")
                                 ? section.with("GlobalSizeType").choice("GlobalSizeType", "OpenCL CUDA Vulkan") > 0
                                 : reading.spec.language == Language::cuda;
  if (counts_groups) return;
  for (size_t i = 0; i < kDimensions.size(); ++i) {
    launch.groups[i] = {quotient(launch.groups[i].text(), {launch.group_size[i].text()}), reading.names,
                        section.with("GlobalSize").place(formatted("GlobalSize.{}", kDimensions.at(i)))};
  }
}

// Kernel Tuner divides the problem's size by the parameters that GridDivX lists, or by the block's if that is given.
void read_kernel_tuners_grid(const Section& kernel, const Reading& reading, KernelLaunch& launch) {
  launch.group_size = kernel.has("LocalSize") ? LaunchSection(kernel, kernel).extents("LocalSize", reading.names)
                                              : std::vector<Expression>{{"256", {}, ""}, {"1", {}, ""}, {"1", {}, ""}};
  for (size_t i = 0; i < kDimensions.size(); ++i) {
    const std::string block = "block_size_" + lower(kDimensions.at(i));
    if (reading.names.contains(block)) launch.group_size[i] = {block, reading.names, kernel.place("LocalSize")};
    const bool has_block = reading.names.contains(block) || kernel.has("LocalSize");
    const std::string key = formatted("GridDiv{}", kDimensions.at(i));
    const std::vector<std::string> divisors =
        kernel.has(key) ? kernel.texts(key) : std::vector<std::string>{has_block ? launch.group_size[i].text() : "1"};
    for (const std::string& divisor : divisors)
      static_cast<void>(Expression(divisor, reading.names, kernel.place(key)));
    launch.groups.emplace_back(
        quotient(i < reading.problem_dimensions ? formatted("ProblemSize[{}]", i) : "1", divisors), reading.names,
        kernel.place(key));
  }
}

// All of them, unless the section lists names.
std::vector<size_t> arguments_of(const Section* listing, const std::vector<KernelArgument>& arguments) {
  std::vector<size_t> indices;
  if (listing == nullptr || !listing->has("Arguments")) {
    while (indices.size() < arguments.size()) indices.push_back(indices.size());
    return indices;
  }
  for (const std::string& name : listing->texts("Arguments")) {
    const auto argument = std::ranges::find(arguments, name, &KernelArgument::name);
    if (argument == arguments.end()) listing->fail("Arguments", "'{}' is not an argument's name", excerpt(name));
    indices.push_back(argument - arguments.begin());
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    const bool is_implied =
        arguments[i].symbol == KernelArgument::Symbol::only ||
        (arguments[i].name == "SharedMemory" && arguments[i].memory == KernelArgument::Memory::local);
    if (is_implied && std::ranges::count(indices, i) == 0) indices.push_back(i);
  }
  return indices;
}

// CUDA's may have a namespace and template arguments.
std::string kernel_name(const Section& section, Language language) {
  if (language != Language::cuda) return section.identifier("KernelName");
  std::string name(trim(section.text("KernelName")));
  if (!is_identifier(plain_kernel_name(name)) || !fits_option(name) || name.size() > kMaxOptionBytes)
    section.fail("KernelName", "'{}' is not a kernel's name, with or without template arguments", excerpt(name));
  return name;
}

std::vector<KernelLaunch> launches_from(const Section& outer, const Reading& reading, bool is_reference) {
  std::vector<Section> entries = outer.sections("Launches", kLaunchKeys, kMaxLaunches);
  const bool is_listed = !entries.empty();
  if (!is_listed) entries.push_back(outer);
  std::vector<KernelLaunch> launches;
  for (const Section& entry : entries) {
    const LaunchSection section(entry, outer);
    KernelLaunch& launch =
        launches.emplace_back(KernelLaunch{kernel_name(section.with("KernelName"), reading.spec.language)});
    if (reading.is_kernel_tuners && !is_reference && !(is_listed && entry.has("GlobalSize"))) {
      read_kernel_tuners_grid(outer, reading, launch);
    } else {
      read_grid(section, reading, launch);
    }
    // The tuned kernel's own Arguments describe them, and are no list of names.
    launch.arguments = arguments_of(is_reference ? &section.with("Arguments")
                                    : is_listed  ? &entry
                                                 : nullptr,
                                    reading.spec.arguments);
  }
  return launches;
}

// A reference takes its file and options from the tuned kernel, unless it has its own.
Program program_from(const Section& own, const Section& kernel, Reading& reading) {
  const LaunchSection section(own, kernel);
  const Section& with_options = section.with("CompilerOptions");
  const std::string given = join(with_options.texts("CompilerOptions"), " ");
  std::vector<Path> folders;
  std::vector<std::string_view> options;
  bool names_folder = false;
  for (const std::string_view word : split(given)) {
    if (std::exchange(names_folder, word == "-I")) {
      folders.push_back(reading.path_of(std::string(word)));
    } else if (!word.starts_with("-I")) {
      options.push_back(word);
    } else if (!names_folder) {
      folders.push_back(reading.path_of(std::string(word.substr(2))));
    }
  }
  const Section& with_file = section.with("KernelFile");
  const Path file = reading.path_of(with_file.text("KernelFile"));
  Expanded expanded = located(with_file.place("KernelFile"), [&] { return reading.sources.program(file, folders); });
  for (const TuningParameter& parameter : reading.spec.parameters) {
    const auto place = expanded.defines.find(parameter.name);
    if (&own == &kernel && place != expanded.defines.end()) {
      throw Error(
          "{}: defines {}, so the kernel would never get that parameter's values. Put the line between #ifndef {} and "
          "#endif",
          place->second, parameter.name, parameter.name);
    }
  }
  for (const auto& entry : expanded.defines) reading.defined.insert(entry.first);
  Program program{std::move(expanded.source), join(options, " "), launches_from(own, reading, &own != &kernel),
                  std::move(expanded.written)};
  for (const KernelLaunch& launch : program.launches) {
    // With ##, the preprocessor may put the name together.
    const std::string_view name = plain_kernel_name(launch.kernel);
    if (!contains(program.source, name) && !contains(program.source, "##") && !contains(given, name))
      own.fail(own.has("Launches") ? "Launches" : "KernelName", "there is no '{}' in {}", launch.kernel, utf8(file));
  }
  return program;
}

void read_macros(const Section& kernel, Reading& reading) {
  Spec& spec = reading.spec;
  for (const Section& entry : kernel.sections("Macros", "Name Value", kMaxMacros)) {
    const std::string name = entry.identifier("Name");
    if (std::ranges::count(spec.parameters, name, &TuningParameter::name) > 0 ||
        std::ranges::count(spec.macros, name, &Macro::name) > 0)
      entry.fail("Name", "'{}' is already a macro", name);
    Macro& macro = spec.macros.emplace_back(Macro{name, entry.expression("Value", reading.names)});
    const Value constant = macro.value.term()->slots.none() ? macro.value.value({}) : Value();
    macro.is_in_source = constant.is_string() && !fits_option(constant.string());
    if (macro.is_in_source &&
        (constant.string().find_first_of("\r\n") != std::string::npos || constant.string().ends_with('\\')))
      entry.fail("Value", "is not one line");
  }
  if (!reading.is_kernel_tuners) return;
  spec.macros.push_back({"kernel_tuner", {"1", {}, ""}});
  for (size_t i = 0; i < kDimensions.size(); ++i) {
    // Each value costs a compilation, so only a source that uses it gets it.
    const std::string name = "grid_size_" + lower(kDimensions.at(i));
    if (contains(spec.tuned.source, name) && !reading.names.contains(name)) {
      const std::string& groups = spec.tuned.launches.front().groups[i].text();
      spec.macros.push_back({name, {formatted("ceil({})", groups), reading.names, kernel.place("ProblemSize")}});
    }
    const std::string block = "block_size_" + lower(kDimensions.at(i));
    if (contains(spec.tuned.source, block) && !reading.names.contains(block) &&
        std::ranges::count(spec.macros, block, &Macro::name) == 0 && !reading.defined.contains(block))
      spec.macros.push_back({.name = block, .value = spec.tuned.launches.front().group_size[i], .is_implied = true});
  }
}

// The macros that build options cannot bring.
std::string preamble(const Spec& spec) {
  std::string text;
  const auto add = [&](const std::string& name, const std::string& value) {
    if (value != name) text += formatted("#undef {}\n#define {} {}\n", name, name, value);
  };
  for (const TuningParameter& parameter : spec.parameters)
    add(parameter.name, option_name(spec.language, parameter.name));
  for (const Macro& macro : spec.macros)
    add(macro.name, macro.is_in_source ? macro.value.value({}).string() : option_name(spec.language, macro.name));
  return text;
}

// In Kernel Tuner, a parameter called loop_unroll_factor takes its pragma away when it is 0.
void drop_unrolling_by_zero(const Spec& spec, std::string& source) {
  for (const TuningParameter& parameter : spec.parameters) {
    if (!contains(parameter.name, "loop_unroll_factor")) continue;
    const std::string pragma = formatted("#pragma unroll {}\n", parameter.name);
    const std::string macro = "HONE_UNROLL_" + parameter.name;
    if (!contains(source, pragma)) continue;
    for (size_t at = 0; (at = source.find(pragma, at)) != std::string::npos;)
      source.replace(at, pragma.size() - 1, macro);
    source.insert(
        0, formatted("#define HONE_PRAGMA(text) _Pragma(#text)\n#define HONE_UNROLL(count) HONE_PRAGMA(unroll count)\n"
                     "#if {0} == 0\n#define {1}\n#else\n#define {1} HONE_UNROLL({0})\n#endif\n",
                     parameter.name, macro));
  }
}

}  // namespace

std::string_view plain_kernel_name(std::string_view name) {
  name = trim(name.substr(0, name.find('<')));
  return name.substr(name.rfind(':') + 1);
}

void read_programs(const Section& kernel, Reading& reading) {
  reading.spec.tuned = program_from(kernel, kernel, reading);
  read_macros(kernel, reading);
  if (kernel.has("ReferenceKernel"))
    reading.spec.reference = program_from(kernel.section("ReferenceKernel", kReferenceKeys), kernel, reading);
  if (reading.is_kernel_tuners) drop_unrolling_by_zero(reading.spec, reading.spec.tuned.source);
  reading.spec.tuned.source.insert(0, preamble(reading.spec));
  if (reading.spec.reference) reading.spec.reference->source.insert(0, preamble(reading.spec));
}

}  // namespace hone::spec
