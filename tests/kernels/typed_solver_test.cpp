#include "kernels/common/typed_solver.hpp"

#include <doctest/doctest.h>

#include "tests/support/devices.hpp"

namespace hone::test {
namespace {

using kernels::Use;

struct Stencil {
  int64_t width, registers, passes, fused;

  static constexpr std::array<kernels::Named<Stencil>, 4> names() {
    return {{{"WIDTH", &Stencil::width},
             {"REGISTERS", &Stencil::registers, Use::compiler_option},
             {"PASSES", &Stencil::passes, Use::free},
             {"FUSED", &Stencil::fused, Use::optional}}};
  }

  [[nodiscard]] std::optional<Schedule> schedule(const Device& /*device*/, const Problem& /*p*/) const {
    return Schedule{{{{{}, kernels::macros_of(*this).text()}, "stencil", passes + fused, width}}};
  }

  static std::vector<kernels::Choices<Stencil>> choices(const Device& /*device*/, const Problem& /*p*/) {
    return {{&Stencil::passes, {1, 2}}, {&Stencil::width, {32, 64}}};
  }

  static std::vector<Stencil> guesses(const Device& /*device*/, const Problem& /*p*/) {
    return {{.width = 32, .passes = 1}, {.width = 64, .registers = 128, .passes = 2, .fused = 1}};
  }
};

TEST_CASE("a struct's members are searched, stored and read under their names") {
  const kernels::SolverOf<Stencil> solver("stencil");
  const Device device = made_up_gpu();

  const std::vector<Parameter> parameters = solver.parameters(device, {});
  REQUIRE(parameters.size() == 2);
  CHECK(parameters[0].name == "PASSES");
  CHECK_FALSE(parameters[0].compiled);
  CHECK(parameters[1].values == std::vector<int64_t>{32, 64});
  CHECK(parameters[1].compiled);

  CHECK(solver.guesses(device, {}) == std::vector{Config::parse("stencil PASSES=1 REGISTERS=0 WIDTH=32"),
                                                  Config::parse("stencil FUSED=1 PASSES=2 REGISTERS=128 WIDTH=64")});

  const Launch launch = solver.schedule(device, {}, Config::parse("stencil PASSES=3 WIDTH=16")).value().launches.at(0);
  CHECK(launch.program.options == "WIDTH=16");
  CHECK(launch.groups == Extent(3));
  CHECK(launch.group_size == Extent(16));
}

}  // namespace
}  // namespace hone::test
