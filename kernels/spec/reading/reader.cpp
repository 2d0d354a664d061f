#include "kernels/spec/reading/reader.hpp"

namespace hone::spec {
namespace {

// Hone has flags for what Search, General and Device say, and Profiling and SimulationInput are KTT's own.
constexpr std::string_view kRootKeys =
    "$schema Name Sizes ConfigurationSpace KernelSpecification Budget Search General";
constexpr std::string_view kKernelKeys =
    "Language KernelName KernelFile CompilerOptions GlobalSize LocalSize GlobalSizeType Arguments ReferenceArguments "
    "ProblemSize GridDivX GridDivY GridDivZ Macros Launches ReferenceKernel Flops Bytes "
    "Device SharedMemory Profiling SimulationInput BenchmarkName Stream";
constexpr double kMaxBudgetSeconds = 30 * 86400;

void require_opencl(const Section& kernel) {
  if (kernel.has("Language") && !same_ignoring_case(trim(kernel.text("Language")), "OpenCL"))
    kernel.fail("Language", "is {}, and Hone tunes only OpenCL kernels", excerpt(kernel.text("Language")));
  if (lower(kernel.text("KernelFile")).ends_with(".cu"))
    kernel.fail("KernelFile", "is a CUDA file, and Hone tunes only OpenCL kernels");
}

void read_problem_size(const Section& kernel, Reading& reading) {
  const std::vector<std::string> extents = kernel.texts("ProblemSize");
  if (extents.empty()) return;
  // Each has to be an expression by itself.
  for (const std::string& extent : extents)
    static_cast<void>(Expression(extent, reading.names, kernel.place("ProblemSize")));
  reading.names["ProblemSize"] =
      Expression(formatted("[{}]", join(extents, ", ")), reading.names, kernel.place("ProblemSize")).term();
  reading.is_kernel_tuners = true;
  reading.problem_dimensions = extents.size();
}

Budget budget_from(const Section& root) {
  Budget budget;
  const std::array limits = {&budget.seconds, &budget.configurations, &budget.fraction};
  for (const Section& entry : root.sections("Budget", "Type BudgetValue", limits.size())) {
    std::optional<double>& limit =
        *limits.at(entry.choice("Type", "TuningDuration ConfigurationCount ConfigurationFraction"));
    limit = entry.number("BudgetValue");
    if (*limit <= 0) entry.fail("BudgetValue", "is not above 0");
    if (budget.seconds > kMaxBudgetSeconds) entry.fail("BudgetValue", "is more seconds than the limit of 30 days");
  }
  return budget;
}

}  // namespace

void Reading::declare(const Section& section, const std::string& name, size_t slot) {
  if (!names.try_emplace(name, slot_term(slot)).second) section.fail("Name", "'{}' is already taken", name);
}

Path Reading::path_of(std::string text) const {
  std::ranges::replace(text, '\\', '/');
  return spec.file.parent_path() / path_from_utf8(text);
}

Spec read_spec(const Path& file, Texts texts) {
  Reading reading{{file}, Sources(std::move(texts))};
  Spec& spec = reading.spec;
  const std::string& text = reading.sources.text_of(file);
  const Json json = located(utf8(file), [&] { return parse_json(text); });
  if (!json.is_object()) throw Error("{}: is not a spec, which is a JSON object", utf8(file));
  const Section root(json, utf8(file) + ": ", kRootKeys, spec.notes);
  const Section kernel = root.section("KernelSpecification", kKernelKeys);
  require_opencl(kernel);

  read_space(root, reading);
  read_problem_size(kernel, reading);
  read_arguments(kernel, reading);
  read_programs(kernel, reading);
  choose_checked_outputs(spec);
  if (kernel.has("Flops")) spec.flops = kernel.expression("Flops", reading.names);
  if (kernel.has("Bytes")) spec.bytes = kernel.expression("Bytes", reading.names);
  spec.budget = budget_from(root);
  spec.name = family_name(root.has("Name")           ? root.text("Name")
                          : kernel.has("KernelName") ? kernel.text("KernelName")
                                                     : spec.tuned.launches.front().kernel);
  spec.texts = reading.sources.texts();
  return std::move(spec);
}

}  // namespace hone::spec
