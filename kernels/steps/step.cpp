#include "kernels/steps/step.hpp"

#include "kernels/common/options.hpp"
#include "kernels/common/streaming.hpp"
#include "kernels/sources.hpp"

namespace hone::kernels::steps {

Step::Step(std::string_view name, std::span<const Field> fields)
    : PackedRoutine(name, fields),
      family_{.name = name, .routine = this, .solvers = {this}, .policy = {.is_tuned = false}} {}

Posed Step::posed(std::initializer_list<int64_t> values) const {
  Problem problem;
  std::ranges::copy(values, problem.values.begin());
  return {family_, problem};
}

double Step::flops(const Problem& problem) const {
  return bytes(problem) / static_cast<double>(element_bytes(problem.precision));
}

double Step::bytes(const Problem& problem) const {
  double sum = 0;
  for (const Operand& operand : operands(problem))
    sum += static_cast<double>(operand.extent * element_bytes(operand.type));
  return sum;
}

Launch Step::tile_launch(const Device& device, Precision precision, Source source, std::string_view kernel,
                         const Footprint& matrices, std::vector<Argument> arguments) {
  // As in tiles.cl.
  constexpr int64_t kSide = 32;
  const int64_t group_size = usual_group_size(device);
  return {
      {{sources::common_types, sources::steps_tiles, source}, build_options(precision, {{"GROUP_SIZE", group_size}})},
      kernel,
      ceil_div(matrices.rows, kSide) * ceil_div(matrices.columns, kSide) * matrices.batch,
      group_size,
      std::move(arguments)};
}

std::span<const Family> families() {
  static const std::array all = {
      expand({}, 0).family,      merge({}, 0, false).family, repair({}, false, 0, 0, 0).family, widen({}, 0).family,
      substitute({}, {}).family, gather({}).family,          axpy_batch(0, 0, {}, {}).family,   im2col({}).family,
      rotation(false).family};
  return all;
}

}  // namespace hone::kernels::steps
