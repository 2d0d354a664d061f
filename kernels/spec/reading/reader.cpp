#include "kernels/spec/reading/reader.hpp"
#include <cmath>

namespace hone::spec {
namespace {

// Hone has flags for what Search, General and Device say, and Profiling and SimulationInput are KTT's own.
constexpr std::string_view kRootKeys =
    "$schema Name Sizes ConfigurationSpace KernelSpecification Runner Budget Unchecked Iterations Search General";
constexpr std::string_view kRunnerKeys = "Command Build Persistent Sources Flops Bytes";
constexpr std::string_view kKernelKeys =
    "Language KernelName KernelFile CompilerOptions GlobalSize LocalSize GlobalSizeType Arguments ReferenceArguments "
    "ProblemSize GridDivX GridDivY GridDivZ Macros Launches ReferenceKernel Verifier Flops Bytes "
    "Device SharedMemory Profiling SimulationInput BenchmarkName Stream";
constexpr double kMaxBudgetSeconds = 30 * 86400, kMaxIterations = 1e6;

Language language_of(const Section& kernel) {
  if (!kernel.has("Language"))
    return lower(kernel.text("KernelFile")).ends_with(".cu") ? Language::cuda : Language::opencl;
  const auto index = index_among(trim(kernel.text("Language")), "OpenCL CUDA");
  if (!index)
    kernel.fail("Language", "is {}, and Hone itself runs OpenCL and CUDA. Give a Runner for any other",
                excerpt(kernel.text("Language")));
  return static_cast<Language>(*index);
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

void read_kernel(const Section& kernel, Reading& reading) {
  Spec& spec = reading.spec;
  spec.language = language_of(kernel);
  read_problem_size(kernel, reading);
  read_arguments(kernel, reading);
  read_programs(kernel, reading);
  if (kernel.has("Verifier")) {
    if (spec.reference || !kernel.sections("ReferenceArguments", "", kMaxArguments).empty())
      kernel.fail("Verifier", "takes the place of a reference");
    spec.verifier = command_from(kernel, "Verifier", reading);
  }
  choose_checked_outputs(spec);
}

int64_t iterations_from(const Section& root) {
  const double count = root.has("Iterations") ? root.number("Iterations") : 0;
  if (count < 0 || count > kMaxIterations) root.fail("Iterations", "is not from 1 to {}", kMaxIterations);
  return std::llround(count);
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

void leave_unchecked(Spec& spec) {
  if (std::exchange(spec.is_unchecked, true)) return;
  for (KernelArgument& argument : spec.arguments) argument.tolerance.method = Tolerance::Method::none;
  spec.reference.reset();
  spec.verifier.clear();
  spec.notes.push_back(formatted("{}: is Unchecked, so a wrong configuration can win", utf8(spec.file)));
}

Spec read_spec(const Path& file, Texts texts) {
  Reading reading{{file}, Sources(std::move(texts))};
  Spec& spec = reading.spec;
  const std::string& text = reading.sources.text_of(file);
  const Json json = located(utf8(file), [&] { return parse_json(text); });
  if (!json.is_object()) throw Error("{}: is not a spec, which is a JSON object", utf8(file));
  const Section root(json, utf8(file) + ": ", kRootKeys, spec.notes);
  const bool has_runner = root.has("Runner");
  if (has_runner && root.has("KernelSpecification")) root.fail("Runner", "takes the place of KernelSpecification");
  const Section work =
      has_runner ? root.section("Runner", kRunnerKeys) : root.section("KernelSpecification", kKernelKeys);
  spec.iterations = iterations_from(root);
  read_space(root, reading);
  if (has_runner) {
    read_runner(work, reading);
  } else {
    read_kernel(work, reading);
  }
  if (work.has("Flops")) spec.flops = work.expression("Flops", reading.names);
  if (work.has("Bytes")) spec.bytes = work.expression("Bytes", reading.names);
  spec.budget = budget_from(root);
  const std::string usual_name = has_runner               ? utf8(file.stem())
                                 : work.has("KernelName") ? work.text("KernelName")
                                                          : spec.tuned.launches.front().kernel;
  spec.name = family_name(root.has("Name") ? root.text("Name") : std::string(plain_kernel_name(usual_name)));
  if (root.has("Unchecked") && root.number("Unchecked") != 0) leave_unchecked(spec);
  spec.texts = reading.sources.texts();
  return std::move(spec);
}

}  // namespace hone::spec
