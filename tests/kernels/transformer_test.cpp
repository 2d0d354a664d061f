// The routines on rows, and attention, as planned for several kinds of device.
#include "kernels/catalogue.hpp"
#include "kernels/common/tensor.hpp"
#include "kernels/instructions/instructions.hpp"
#include "tests/kernels/kernel_bench.hpp"

namespace hone::test {
namespace {

// A seeded configuration of the last solver, or this one, on those of the ragged problems that are no larger.
void check_ragged(std::string_view name, const Device& device, Precision precision, std::string_view fields,
                  std::string_view config_text = "", double most_flops = HUGE_VAL) {
  static uint64_t seed = 0;
  const Family& family = kernels::catalogue().named(name);
  const Problem typical = family.routine->parse(precision, Settings::parse(fields));
  KernelBench bench(family);
  const Config config =
      config_text.empty() ? any_config(*family.solvers.back(), device, typical, ++seed) : Config::parse(config_text);
  size_t served = 0;
  for (const Problem& problem : family.routine->ragged(typical)) {
    if (family.routine->flops(problem) <= most_flops) served += bench.is_right(device, problem, config) ? 1 : 0;
  }
  CHECK((served >= 2 || !bench.real().supports(precision)));
}

}  // namespace

TEST_SUITE("portable kernels") {
  TEST_CASE("rows and attention in small work-groups") {
    using enum Precision;
    check_ragged("elementwise", made_up_gpu(), f16, "op=gather n=64 x_type=f32",
                 "stream GROUP_SIZE=16 PASSES=2 STEPS=2", 3000);
    check_ragged("norm", made_up_gpu(), f32, "op=layer n=64 y_type=f16 sum_type=same",
                 "lanes GROUP_SIZE=16 RUNS=1 STEPS=1", 3000);
    check_ragged("rope", made_up_gpu(), f32, "op=halves n=64", "pairs GROUP_SIZE=16 STEPS=4", 3000);
    check_ragged("attention", made_up_gpu(), f16, "head_size=16 queries=8 keys=8 causal=yes mask_type=f32",
                 "tiled FILL=2 ITEM_KEYS=2 ITEM_ROWS=2 LANES=4 TEAMS=2", 2e5);
  }
}

TEST_CASE("element-wise routines convert, broadcast and index") {
  using enum Precision;
  check_ragged("elementwise", made_up_gpu(), bf16, "op=convert n=4096");
  check_ragged("elementwise", made_up_cpu(), f64, "op=convert n=4096 z_type=f16");
  check_ragged("elementwise", made_up_gpu(), f32, "op=add n=4096 x_type=bf16 y_type=f16");
  check_ragged("elementwise", made_up_cpu(), f32, "op=gate n=4096 activation=gelu");
  check_ragged("elementwise", made_up_gpu(), f16, "op=scatter n=4096 x_type=f32 y_type=i64");
}

TEST_CASE("rows are normalized and turned") {
  using enum Precision;
  check_ragged("norm", made_up_cpu(), f32, "op=softmax n=4096 y_type=f16");
  check_ragged("norm", made_up_gpu(), f16, "op=softmax n=4096");
  check_ragged("norm", made_up_gpu(), bf16, "op=rms n=4096 weights_type=f32");
  check_ragged("norm", made_up_cpu(), f64, "op=layer n=4096 y_type=f32 sum_type=f32 weights_type=same bias_type=f16");
  check_ragged("rope", made_up_gpu(), f16, "op=halves n=128 x_type=f32 slots_type=i64");
  check_ragged("rope", made_up_gpu(), f16, "op=halves n=128 x_type=f32 slots_type=i32 layer=yes");
  check_ragged("rope", made_up_cpu(), f16, "op=neighbours n=128 y_type=i64 divisors=yes");
}

TEST_CASE("attention's portable kernel takes any head, mask and split") {
  using enum Precision;
  for (size_t round = 0; round < test_rounds(); ++round) {
    check_ragged("attention", made_up_gpu(), bf16, "head_size=72 queries=64 keys=512 causal=yes");
    check_ragged("attention", made_up_gpu(), f16, "head_size=256 queries=2 keys=512 q_type=f32 mask_type=same");
    check_ragged("attention", made_up_cpu(), f32, "head_size=40 queries=64 keys=512 causal=yes mask_type=f16");
  }
}

TEST_CASE("attention runs on each matrix instruction, which only the tuner hands out") {
  const Family& family = kernels::catalogue().named("attention");
  for (size_t turn = 0; const kernels::Instruction& instruction : kernels::instructions()) {
    if (instruction.precision != (instruction.name == "mma_ampere" ? Precision::bf16 : Precision::f16)) continue;
    Device device = made_up_gpu();
    device.identity.vendor = instruction.vendor;
    device.features = {instruction.feature()};
    const char* options = ++turn % 2 == 0 ? "causal=yes" : "mask_type=same q_type=f32 math=half";
    check_ragged("attention", device, instruction.precision, formatted("head_size=32 queries=8 keys=8 {}", options),
                 formatted("{} FILL=2 TILE_KEYS=32 TILE_ROWS=32 WAVES_KEYS=2 WAVES_ROWS=2", instruction.name));

    const auto offers = [&](auto ask, std::string_view fields) {
      const Problem prompt = family.routine->parse(
          instruction.precision, Settings::parse(formatted("head_size=128 queries=512 keys=512 {}", fields)));
      return std::ranges::count((family.*ask)(device, prompt), instruction.name, &Config::kernel) > 0;
    };
    CHECK(offers(&Family::suggestions, ""));
    CHECK_FALSE(offers(&Family::suggestions, "q_type=f32"));
    CHECK_FALSE(offers(&Family::fallbacks, ""));
  }
}

TEST_CASE("a tensor's footprint has all of its elements, and nesting means that they differ") {
  Random random(29);
  for (size_t round = 0; round < 300 * test_rounds(); ++round) {
    kernels::Tensor tensor{};
    for (size_t axis = 0; axis < 4; ++axis) {
      tensor.sizes.at(axis) = 1 + static_cast<int64_t>(random() % 3);
      tensor.strides.at(axis) = static_cast<int64_t>(random() % 41) - 20;
    }
    std::set<int64_t> places;
    for (int64_t row = 0; row < tensor.rows(); ++row) {
      for (kernels::PerAxis index = tensor.row(row); index[0] < tensor.sizes[0]; ++index[0])
        places.insert(tensor.place(index));
    }
    CHECK(*places.begin() == 0);
    CHECK(*places.rbegin() + 1 == tensor.footprint().extent());
    CHECK((!tensor.is_nested() || static_cast<double>(places.size()) == tensor.count()));
    CHECK(std::ranges::all_of(places, [&](int64_t place) {
      return overlap({tensor.footprint(), 0, 1}, {{1}, place, 1});
    }));
  }
}

}  // namespace hone::test
