// Writes out the programs that a GPU of one kind can be given, for scripts/other-compilers and scripts/nvidia-compiler.
#include <iostream>

#include "core/error.hpp"
#include "database/selector.hpp"
#include "kernels/catalogue.hpp"
#include "kernels/common/features.hpp"
#include "kernels/instructions/instructions.hpp"
#include "kernels/quantized/formats.hpp"
#include "kernels/speeds/benchmarks.hpp"
#include "kernels/steps/steps.hpp"
#include "library/built_in.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/search.hpp"

namespace hone::test {
namespace {

// By the file's name.
using Found = std::map<std::string, ProgramSource>;

// Guesses and rules depend on the size, and programs on whether it is aligned.
std::vector<Problem> of_many_sizes(const Routine& routine, const Problem& variant) {
  std::vector<Problem> problems = routine.of_all_sizes(variant);
  // The same with odd sizes, whose operands are not aligned.
  for (Problem problem : routine.of_all_sizes(variant)) {
    for (size_t field = 0; field < routine.fields().size(); ++field) {
      if (routine.requires_field(field) && problem[field] > 32 && routine.sizes(problem)[3] == 1) problem[field] -= 3;
    }
    problems.push_back(routine.packed(problem));
  }
  return problems;
}

void add(Found& found, Precision precision, const Schedule& schedule) {
  for (const Launch& launch : schedule.launches)
    found.emplace(formatted("{}-{}-{}", launch.kernel, name(precision), hex(stable_hash(launch.program.key()), 16)),
                  launch.program);
}

const Selector& shipped() {
  static const Selector selector(built_in_tables());
  return selector;
}

void add_choice(Found& found, const Device& device, const Family& family, const Problem& problem) {
  shipped().offer(family, device, problem, [&](const Choice& choice) {
    add(found, problem.precision, choice.schedule);
    return true;
  });
}

void add_untuned(Found& found, const Device& device, const Family& family, Precision precision) {
  for (const Problem& variant : family.routine->variants(precision, 64)) {
    if (family.routine->tuned_as(variant) != variant) continue;
    for (const Problem& problem :
         family.policy.is_tuned ? of_many_sizes(*family.routine, variant) : family.routine->ragged(variant))
      add_choice(found, device, family, problem);
  }
}

// Mostly what a language model asks for.
void add_options(Found& found, const Device& device) {
  const auto add_problem = [&](std::string_view name, Precision precision, std::string_view fields) {
    const Family& family = kernels::catalogue().named(name);
    add_choice(found, device, family, family.routine->parse(precision, Settings::parse(fields)));
  };
  for (const kernels::quantized::Format& format : kernels::quantized::formats()) {
    for (const char* tokens : {"1", "2", "4", "8", "48", "512", "512 math=half"})
      add_problem("gemm", Precision::f32, formatted("transa=T m=4096 k=4096 a_format={} n={}", format.name, tokens));
  }
  for (const char* tokens : {"1", "512 math=half"})
    add_problem("gemm", Precision::f32,
                formatted("transa=T m=4096 k=4096 a_format=q4_k activation=swiglu n={}", tokens));
  for (const char* rest : {"n=2048 bias=row activation=gelu", "n=400 bias=column activation=silu"})
    add_problem("gemm", Precision::f16, formatted("transa=T m=16384 k=2048 {}", rest));
  for (const char* format : {"q4_k", "q6_k", "q8_0"})
    add_problem("gemm", Precision::f32, formatted("transa=T m=4096 n=1 k=4096 a_format={} b_norm=rms", format));
  for (const int head : {64, 80, 128, 256}) {
    for (const char* rest : {"queries=1 kv_heads=32", "queries=1 mask_type=same", "queries=4 causal=yes",
                             "queries=512 causal=yes", "queries=512 mask_type=same"}) {
      add_problem("attention", Precision::f16,
                  formatted("head_size={} keys=4096 heads=32 q_type=f32 {}{}", head, rest,
                            contains(rest, "kv_heads") ? "" : " kv_heads=8"));
    }
  }
  for (const char* name : {"axpy", "elementwise", "norm", "rope"}) {
    for (const std::string_view fields : kernels::catalogue().named(name).routine->option_samples(Precision::f32))
      add_problem(name, Precision::f32, fields);
  }
}

// The probe, and what the tuner tries first.
void add_instruction(Found& found, Device device, const kernels::Instruction& instruction) {
  const Family& gemm = kernels::catalogue().named("gemm");
  const Probe probe = instruction.probe();
  found.emplace(formatted("probe-{}", instruction.feature()), probe.program);
  device.max_group_size = 512;
  device.features = {instruction.feature()};
  const Problem problem = gemm.routine->parse(instruction.precision, Settings::parse("m=1024 n=1024 k=1024"));
  const Config config = gemm.find_solver(instruction.name)->suggestions(device, problem).at(0);
  add(found, instruction.precision, gemm.schedule(device, problem, config).value());
  if (instruction.precision != Precision::f16) return;
  add(found, Precision::f16, {{kernels::speeds::benchmarks(device).back().launch(1)}});
  const Family& attention = kernels::catalogue().named("attention");
  const Problem prompt =
      attention.routine->parse(Precision::f16, Settings::parse("head_size=128 queries=512 keys=512 causal=yes"));
  add(found, Precision::f16, attention.schedule(device, prompt, attention.suggestions(device, prompt).at(0)).value());
}

Found instruction_programs(const Device& device, std::string_view instruction) {
  Found found;
  for (const kernels::Instruction& each : kernels::instructions()) {
    if (each.name == instruction) add_instruction(found, device, each);
  }
  return found;
}

// Each is named after the features that it shows.
Found library_probes(const Device& device) {
  Found found;
  for (const Probe& probe : kernels::probes()) {
    if (probe.vendor == device.identity.vendor && !probe.tuner_only)
      found.emplace(join(split(probe.features), "+"), probe.program);
  }
  return found;
}

Found untuned_programs(const Device& device) {
  Found found;
  add_options(found, device);
  std::vector<Family> families(kernels::catalogue().begin(), kernels::catalogue().end());
  std::ranges::copy(kernels::steps::families(), std::back_inserter(families));
  for (const Precision precision : kPrecisions) {
    if (!device.supports(precision)) continue;
    for (const Family& family : families) {
      if (family.routine->precision_for(precision) == precision) add_untuned(found, device, family, precision);
    }
  }
  return found;
}

// The kernel sets of the NVIDIA GPUs that have results.
void add_shipped(Found& found, const Family& family, const Problem& like) {
  const Routine& routine = *family.routine;
  for (const KnownDevice& known : shipped().devices(like.precision)) {
    const Device device = shipped().with_speeds(family, known.as_device());
    const auto matches = shipped().matches(family, device, like.precision, routine.variant(routine.tuned_as(like)));
    if (device.identity.vendor != "NVIDIA" || matches.empty()) continue;
    for (const std::string_view config : kernel_set(*matches.front().table, *matches.front().entry)) {
      for (const Problem& problem : routine.ragged(like)) {
        if (const auto schedule = family.schedule(device, problem, Config::parse(config)))
          add(found, like.precision, *schedule);
      }
    }
  }
}

void add_searched(Found& found, const Device& device, const Family& family, const Problem& problem, Random& random) {
  for (const Solver* solver : family.solvers) {
    const bool has_candidates =
        !solver->guesses(device, problem).empty() || !solver->suggestions(device, problem).empty();
    if (!solver->applies(device, problem) || !has_candidates) continue;
    const Config config = any_config(*solver, device, problem, random());
    add(found, problem.precision, family.schedule(device, problem, config).value());
  }
}

// What is shipped for GEMM and convolution, and a random sample of what a user's search may find.
Found tuned_programs(const Device& device) {
  constexpr size_t kDrawsForEachVariant = 12;
  Random random(1);
  Found found;
  for (const Precision precision : kPrecisions) {
    for (const char* name : {"gemm", "conv"}) {
      const Family& family = kernels::catalogue().named(name);
      const Routine& routine = *family.routine;
      if (routine.precision_for(precision) != precision) continue;
      std::vector<Problem> searched;
      for (const Problem& variant : routine.variants(precision, 64)) {
        if (routine.tuned_as(variant) != variant) continue;
        add_shipped(found, family, variant);
        std::ranges::sample(of_many_sizes(routine, variant), std::back_inserter(searched), kDrawsForEachVariant,
                            random);
      }
      for (const std::string_view fields : routine.option_samples(precision)) {
        const Problem sample = routine.parse(precision, Settings::parse(fields));
        add_shipped(found, family, sample);
        searched.insert(searched.end(), kDrawsForEachVariant, sample);
      }
      for (const Problem& problem : searched) add_searched(found, device, family, problem, random);
    }
  }
  return found;
}

}  // namespace
}  // namespace hone::test

// Arguments: the folder, the vendor, whether it has f64, and `probes`, `instruction NAME`, `untuned FEATURE...` or
// `tuned FEATURE...`.
int main(int argc, char** argv) try {
  using namespace hone;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::string &vendor = words.at(1), &wanted = words.at(3);
  Device device = vendor == "Intel"    ? test::made_up_intel_gpu()
                  : vendor == "NVIDIA" ? test::made_up_nvidia_gpu()
                                       : test::made_up_gpu();
  device.has_fp64 = words.at(2) == "f64";
  device.features = {words.begin() + 4, words.end()};
  // No results are shipped for it.
  if (vendor == "NVIDIA") device.identity.architecture = "SM8.9";
  const test::Found found = wanted == "probes"        ? test::library_probes(device)
                            : wanted == "instruction" ? test::instruction_programs(device, words.at(4))
                            : wanted == "tuned"       ? test::tuned_programs(device)
                                                      : test::untuned_programs(device);
  for (const auto& [name, program] : found)
    write_file(Path(words[0]) / (name + ".cl"), formatted("// {}\n{}", program.options, program.text()));
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
