// Runs seeded samples of the families that pass over their operands once, as planned for a GPU and for a CPU.
#include "kernels/catalogue.hpp"
#include "tests/kernels/kernel_bench.hpp"

namespace hone::test {
namespace {

// Goes through the family's operations, with another precision and configuration each time.
void sample(std::string_view name, std::string_view shape) {
  const Family& family = kernels::catalogue().named(name);
  const Routine& routine = *family.routine;
  KernelBench bench(family);
  const size_t operations = split(routine.fields()[0].labels).size();
  for (size_t i = 0; i < test_rounds() * operations; ++i) {
    const size_t turn = i + i / operations + name.size();
    Device device = made_up_gpu();
    if (turn % 3 == 2) device.identity.type = "cpu";
    Problem typical = routine.parse(kPrecisions.at((turn + turn / 6) % kPrecisions.size()), Settings::parse(shape));
    typical[0] = static_cast<int64_t>(i % operations);
    for (const Solver* solver : family.solvers) {
      const bool is_tuned = family.is_searched(*solver, device, typical);
      if (!is_tuned && solver->guesses(device, typical).empty()) continue;
      const Config config =
          is_tuned ? any_config(*solver, device, typical, i) : solver->guesses(device, typical).front();
      for (size_t place = i; const Problem& problem : routine.ragged(typical)) {
        // The next operation gets the others.
        if (bench.is_sparing() && place++ % 2 == 1) continue;
        CHECK(bench.is_right(device, problem, config) == bench.real().supports(problem.precision));
      }
    }
  }
}

}  // namespace

TEST_SUITE("portable kernels") {
  TEST_CASE("axpy") { sample("axpy", "n=100000"); }
  TEST_CASE("dot") { sample("dot", "n=100000"); }
  TEST_CASE("gemv") { sample("gemv", "m=1000 n=1000"); }
  TEST_CASE("ger") { sample("ger", "m=1000 n=1000"); }
  TEST_CASE("omatcopy") { sample("omatcopy", "m=1000 n=1000"); }
  TEST_CASE("band") { sample("band", "m=1000 n=1000"); }
  TEST_CASE("syr") { sample("syr", "n=1000"); }
}

TEST_CASE("every family has a fallback for one work-item and 256 bytes of local memory") {
  Device tiny = made_up_gpu();
  tiny.max_group_size = 1;
  tiny.local_bytes = 256;
  for (const Family& family : kernels::catalogue()) {
    Problem like = family.routine->blank(Precision::f32);
    for (size_t field = 0; field < family.routine->fields().size(); ++field) {
      const Field& about = family.routine->fields()[field];
      if (about.kind <= Field::Kind::size)
        like[field] = about.compiled ? 62 : family.routine->requires_field(field) ? 8 : 1;
    }
    const Problem problem = family.routine->ragged(family.routine->completed(like)).back();
    CHECK_MESSAGE(KernelBench(family).is_right(tiny, problem, family.fallbacks(tiny, problem).back()), family.name);
  }
}

}  // namespace hone::test
