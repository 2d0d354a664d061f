#include "library/host/host_call.hpp"

#include "library/routines.hpp"

namespace hone::host {
namespace {

// A band that is measured has this many rows for each diagonal on one side.
constexpr int64_t kRowsPerDiagonal = 16;

shapes::Shape line(auto length) { return {static_cast<size_t>(length), 1}; }

Footprint footprint_of(const HostCall& call, const BlasParameter& parameter, shapes::Shape shape, int64_t step) {
  const shapes::Shape stored = parameter.kind == Kind::matrix ? shape.in_layout(call.layout) : shape;
  const auto rows = static_cast<int64_t>(stored.rows);
  if (parameter.kind != Kind::matrix) {
    if (step == 0) return {std::min<int64_t>(rows, 1), 1, 1};
    return std::abs(step) == 1 ? Footprint{rows, 1, rows} : Footprint{1, rows, std::abs(step)};
  }
  if (parameter.use != Use::read && call.routine->has(Kind::triangle) && !call.routine->has(Kind::side))
    return Footprint::triangle(rows, step, (call.triangle == HONE_LOWER) != (call.layout == HONE_ROW_MAJOR), false);
  return {rows, static_cast<int64_t>(stored.columns), step};
}

}  // namespace

int HostRoutine::level() const {
  if (!has(Kind::layout)) return 1;
  return !has(Kind::vector) && (has(Kind::k) || has(Kind::side)) ? 3 : 2;
}

std::span<const HostRoutine> routines() {
  using namespace blas;
  using namespace shapes;
  using shapes::matrix;
  static const std::vector<HostRoutine> all = {
#include "library/host/routines.inc"
  };
  return all;
}

const HostRoutine& routine_named(std::string_view name) {
  const auto found = std::ranges::find(routines(), name, &HostRoutine::name);
  if (found == routines().end()) throw Error("BLAS has no routine '{}'", excerpt(name));
  return *found;
}

std::vector<Block> HostCall::blocks() const {
  const Shapes all = routine->shapes(*this);
  // Where a size is 0, BLAS may return without applying beta.
  const bool overwrites = (routine->has(Kind::beta) || (routine->has(Kind::real_beta) && routine->level() == 3)) &&
                          beta == 0.0 && m > 0 && n > 0;
  std::vector<Block> found;
  for (const BlasParameter& parameter : routine->parameters) {
    if (!parameter.is_operand()) continue;
    const HostOperand& operand = operands.at(found.size());
    found.push_back({operand.data, footprint_of(*this, parameter, all.at(found.size()), operand.step),
                     static_cast<int64_t>(element_bytes(parameter.type_in(precision))), parameter,
                     parameter.use == Use::read || (parameter.use == Use::update && !overwrites)});
  }
  return found;
}

double HostCall::multiplications() const {
  using shapes::real;
  const double each = is_complex(precision) ? 4 : 1;
  if (routine->has(Kind::side))
    return each * real(m) * real(n) * real(order()) / (routine->has(Kind::diagonal) ? 2 : 1);
  if (routine->has(Kind::m)) return each * real(m) * real(n) * real(k);
  return each * real(n) * real(n) * real(k) * real(routine->last_operand()) / 2;
}

double HostCall::moved_bytes() const {
  double bytes = 0;
  for (const Block& block : blocks()) {
    const int trips = static_cast<int>(block.is_read) + static_cast<int>(block.is_written());
    bytes += static_cast<double>(block.elements()) * static_cast<double>(trips * block.element_bytes);
  }
  return bytes;
}

bool HostCall::is_degenerate() const {
  if (m == 0 || n == 0 || (k == 0 && routine->level() == 3) || alpha == 0.0) return true;
  const std::vector<Block> all = blocks();
  for (size_t i = 0; i < all.size(); ++i) {
    if (operands.at(i).step == 0) return true;
    for (size_t other = 0; other < all.size(); ++other) {
      if (other != i && all[i].is_written() && overlap(all[i].region(), all[other].region())) return true;
    }
  }
  return false;
}

HostCall square_call(const HostRoutine& routine, Precision precision, int64_t n) {
  HostCall call{.routine = &routine, .precision = precision, .diagonal = HONE_UNIT, .n = n, .alpha = -1};
  const int64_t depth = routine.level() == 3 ? n : std::max<int64_t>(1, n / kRowsPerDiagonal);
  if (routine.has(Kind::m)) call.m = n;
  if (routine.has(Kind::k)) call.k = depth;
  if (routine.has(Kind::kl)) call.kl = call.ku = depth;
  const std::vector<Block> blocks = call.blocks();
  for (size_t i = 0; i < blocks.size(); ++i) {
    if (blocks[i].parameter.kind == Kind::matrix) call.operands.at(i).step = blocks[i].footprint.rows;
  }
  return call;
}

}  // namespace hone::host
