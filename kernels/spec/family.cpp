#include "kernels/spec/family.hpp"

#include "kernels/spec/commands.hpp"
#include "kernels/spec/data.hpp"
#include "kernels/spec/defaults.hpp"
#include "kernels/spec/invocation.hpp"

namespace hone::spec {
namespace {

// Above any version that is raised by hand.
constexpr int kFirstHashedVersion = 1000;

class SpecRoutine final : public Routine {
 public:
  SpecRoutine(const Spec& spec, Point usual) : spec_(spec), usual_(std::move(usual)) {
    for (const ProblemSize& size : spec.sizes) fields_.push_back({size.name, Field::Kind::size});
  }

  [[nodiscard]] std::string_view name() const override { return spec_.name; }
  [[nodiscard]] std::span<const Field> fields() const override { return fields_; }
  [[nodiscard]] std::optional<Precision> precision_for(Precision /*wanted*/) const override {
    return spec_.precision();
  }
  [[nodiscard]] int64_t default_value(const Problem& /*problem*/, size_t field) const override {
    return spec_.sizes[field].default_value.value_or(Problem::kUnset);
  }

  [[nodiscard]] std::vector<Operand> operands(const Problem& problem) const override {
    std::vector<Operand> all;
    for (const KernelArgument& argument : spec_.arguments) {
      if (argument.memory == KernelArgument::Memory::buffer)
        all.push_back({argument.name, argument.type, argument.access, 0, element_count(spec_, argument, problem)});
    }
    return all;
  }

  [[nodiscard]] double flops(const Problem& problem) const override {
    return spec_.flops ? spec_.flops->number(scope_of(spec_, usual_, problem)) : 0;
  }
  [[nodiscard]] double bytes(const Problem& problem) const override {
    if (spec_.bytes) return spec_.bytes->number(scope_of(spec_, usual_, problem));
    double sum = 0;
    for (const Operand& operand : operands(problem)) sum += static_cast<double>(operand.end_in_bytes());
    return sum;
  }
  // A size of 0 may mean anything to a user's kernel.
  [[nodiscard]] bool is_empty(const Problem& /*problem*/) const override { return false; }

  // The answers come from tuner/spec/backend.cpp.
  [[nodiscard]] Expectation expect(const Problem& /*problem*/, const Scalars& /*scalars*/, const InputReader& /*input*/,
                                   double /*effort*/) const override {
    return {};
  }
  // tuner/spec/other_sizes.cpp checks a user's kernel at those, as a failure there leaves it this size.
  [[nodiscard]] std::vector<Problem> ragged(const Problem& like) const override { return {like}; }

  [[nodiscard]] std::vector<Axis> axes() const override {
    std::vector<Axis> first = Routine::axes();
    first.resize(std::min(first.size(), Sizes().size()));
    return first;
  }
  [[nodiscard]] Sizes sizes(const Problem& problem) const override {
    Sizes first = {1, 1, 1, 1};
    std::copy_n(problem.values.begin(), std::min(fields_.size(), first.size()), first.begin());
    return first;
  }
  [[nodiscard]] std::string brief(const Problem& problem) const override {
    return fields_.empty() ? "its one size" : join(std::span(problem.values).first(fields_.size()), "x");
  }

 private:
  const Spec& spec_;
  Point usual_;
  std::vector<Field> fields_;
};

class SpecSolver final : public Solver {
 public:
  explicit SpecSolver(const Spec& spec) : spec_(spec), source_(spec.tuned.source), usual_(default_point(spec)) {}

  [[nodiscard]] std::string_view name() const override { return spec_.name; }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& device, const Problem& problem,
                                                 const Config& config) const override {
    const auto point = point_of(spec_, config);
    const auto invocation = point ? allowed_invocation(spec_, *point, problem) : std::nullopt;
    if (!invocation || !fits(device, spec_, spec_.tuned, *invocation)) return std::nullopt;
    return spec_.language == Language::runner ? runner_schedule(*point, problem)
                                              : schedule_of(spec_, spec_.tuned, source_, *invocation);
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Device& /*device*/, const Problem& /*problem*/) const override {
    return search_space(spec_);
  }
  [[nodiscard]] std::optional<Config> repaired(const Problem& problem, const Config& config) const override {
    const auto point = point_of(spec_, config);
    const auto allowed = point ? allowed_near(spec_, problem, *point) : std::nullopt;
    return allowed ? std::optional(config_at(spec_, *allowed)) : std::nullopt;
  }
  // The same for every device and problem, so that a generated header can hold it. Its user vouches for no other.
  [[nodiscard]] std::vector<Config> guesses(const Device& /*device*/, const Problem& /*problem*/) const override {
    return {config_at(spec_, usual_)};
  }
  [[nodiscard]] std::vector<Config> suggestions(const Device& /*device*/, const Problem& problem) const override {
    std::vector<Config> configs;
    for (const Point& point : scattered_points(spec_, problem)) configs.push_back(config_at(spec_, point));
    return configs;
  }

  [[nodiscard]] const Point& usual() const { return usual_; }

 private:
  // Its program is the build command, so that configurations share a build where they can.
  [[nodiscard]] Schedule runner_schedule(const Point& point, const Problem& problem) const {
    const Scope scope = scope_of(spec_, point, problem);
    Launch launch{{{source_}, join(filled_words(spec_, spec_.runner.build, scope), "\n")}, spec_.name};
    for (size_t slot = 0; slot < spec_.index_slot(); ++slot) {
      const std::string text = scope[slot].is_string() ? scope[slot].string() : scope[slot].text();
      launch.arguments.push_back(Argument::int64(static_cast<int64_t>(stable_hash(text))));
    }
    return {{std::move(launch)}};
  }

  const Spec& spec_;
  Source source_;
  Point usual_;
};

std::string fingerprint(const Program& program) {
  std::string text;
  // The names of the files, which the markers have, change nothing.
  for (const std::string_view line : split(program.written, "\n"))
    text += line.starts_with("#line ") ? "" : formatted("{}\n", line);
  text += program.options;
  for (const KernelLaunch& launch : program.launches) {
    text += formatted("\n{} {}", launch.kernel, join(launch.arguments, ","));
    for (size_t i = 0; i < launch.groups.size(); ++i)
      text += formatted(";{};{}", launch.groups[i].text(), launch.group_size[i].text());
  }
  return text;
}

std::string fingerprint(const Fill& fill) {
  return formatted(" {} {} {} {}{}", static_cast<int>(fill.kind), number_text(fill.value), fill.seed,
                   fill.generator ? fill.generator->text() : utf8(fill.file.filename()), fill.literal);
}

// Empty for a plain buffer or scalar.
std::string passing_of(const KernelArgument& argument) {
  std::string text;
  for (const Member& member : argument.members)
    text += formatted(" {} {} {}", member.offset, static_cast<int>(member.type), member.value.text());
  if (argument.image) text += formatted(" image {} {}", argument.image->sides.size(), argument.image->is_normalized);
  if (const Sampler& sampler = argument.sampler; argument.memory == KernelArgument::Memory::sampler)
    text += formatted(" {} {} {}", static_cast<int>(sampler.addressing), sampler.has_normalized_coordinates,
                      sampler.is_linear);
  if (argument.symbol != KernelArgument::Symbol::no) text += " symbol " + argument.name;
  return text;
}

// The program itself has another name on each machine.
std::string portable_part(const Words& words) {
  return words.empty() ? "" : "\ncommand " + join(std::span(words).subspan(1), "\n");
}

// The parameters' values and the conditions are left out, so that a wider space keeps its results.
int version_of(const Spec& spec) {
  std::string text = fingerprint(spec.tuned) + (spec.reference ? fingerprint(*spec.reference) : "");
  for (const ProblemSize& size : spec.sizes) text += formatted("\n{}", size.name);
  for (const Macro& macro : spec.macros)
    text += macro.is_implied ? "" : formatted("\n{}={}", macro.name, macro.value.text());
  for (const KernelArgument& argument : spec.arguments) {
    text +=
        formatted("\n{} {} {} {} {} {} {}{}{}{}", static_cast<int>(argument.memory), static_cast<int>(argument.type),
                  argument.lanes, static_cast<int>(argument.access), argument.amount ? argument.amount->text() : "",
                  static_cast<int>(argument.tolerance.method), number_text(argument.tolerance.threshold),
                  fingerprint(argument.fill), argument.answer ? fingerprint(*argument.answer) : "", argument.literal);
    text += passing_of(argument);
  }
  if (spec.language != Language::opencl) text += formatted("\nlanguage {}", static_cast<int>(spec.language));
  text += portable_part(spec.runner.command) + portable_part(spec.runner.build) + portable_part(spec.verifier);
  text += spec.is_unchecked ? "\nunchecked" : "";
  return kFirstHashedVersion + static_cast<int>(stable_hash(text) % (INT32_MAX - kFirstHashedVersion));
}

struct FamilyParts {
  explicit FamilyParts(std::shared_ptr<const Spec> described)
      : spec(std::move(described)), solver(*spec), routine(*spec, solver.usual()) {}

  std::shared_ptr<const Spec> spec;
  SpecSolver solver;
  SpecRoutine routine;
};

}  // namespace

Family family_of(std::shared_ptr<const Spec> spec) {
  const auto parts = std::make_shared<const FamilyParts>(std::move(spec));
  return {.name = parts->spec->name,
          .version = version_of(*parts->spec),
          .routine = &parts->routine,
          .solvers = {&parts->solver},
          .storage = parts,
          .policy = {.holds_at_any_size = false, .is_well_behaved = false}};
}

}  // namespace hone::spec
