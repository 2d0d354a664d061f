// `hone verify` runs a configuration on its routine's ragged problems, and has to meet every program that can ship.
#include <set>

#include "kernels/catalogue.hpp"
#include "tests/kernels/kernel_bench.hpp"

namespace hone::test {

TEST_CASE("no GEMM problem needs a program that the ragged problems do not run") {
  const Family& family = gemm_family();
  Random random(3);
  const auto any = drawing_with(random);
  for (size_t round = 0; round < 300 * test_rounds(); ++round) {
    const Device device = std::array{made_up_gpu(), made_up_nvidia_gpu(), made_up_cpu()}.at(round % 3);
    const Precision precision = kPrecisions.at(random() % kPrecisions.size());
    const auto size = [&] { return any({1, 3, 8, 37, 38, 64, 256, 1000, 5000}); };
    const Problem problem = gemm_problem(
        formatted("m={} n={} k={} batch={} offset_a={} offset_b={} transa={} transb={}", size(), size(), size(),
                  any({1, 1, 4}), any({0, 0, 1}), any({0, 0, 1, 2}), "NTC"[random() % 3], "NTC"[random() % 3]),
        precision);
    for (const Config& config : family.fallbacks(device, problem)) {
      std::set<std::string> verified;
      for (const Problem& ragged : family.routine->ragged(problem)) {
        for (const Launch& launch : family.schedule(device, ragged, config).value_or(Schedule{}).launches)
          verified.insert(launch.program.key());
      }
      for (const Launch& launch : family.schedule(device, problem, config).value_or(Schedule{}).launches)
        CHECK_MESSAGE(verified.contains(launch.program.key()), family.routine->tag(problem), " ", config.text(), " ",
                      launch.program.options);
    }
  }
}

TEST_CASE("a swap that leaves x as it was is wrong") {
  const Family& family = kernels::catalogue().named("axpy");
  const Session session(find_device(""));
  const Problem problem = family.routine->parse(Precision::f32, Settings::parse("op=swap n=100"));
  const tuner::ReferenceCheck reference(session, *family.routine, problem, {}, tuner::Rigour::of_hone(Precision::f32));
  const auto copy_x_to_y = [&](const Bindings& bindings) {
    const Location x = bindings.operands.at(0);
    const Location y = bindings.operands.at(1);
    clEnqueueCopyBuffer(session.queue(), x.buffer, y.buffer, x.offset * sizeof(float), y.offset * sizeof(float),
                        100 * sizeof(float), 0, nullptr, nullptr);
  };
  CHECK_MENTIONS(reference.run(copy_x_to_y).fault, "in x");
}

}  // namespace hone::test
